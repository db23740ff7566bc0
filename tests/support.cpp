#include "tests/support.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "host/scene/load.h"

namespace spindrift::tests {

const std::string& why_no_gpu() {
  static const std::string reason = []() -> std::string {
    try {
      describe_device({.device = DeviceKind::cuda});
      return {};
    } catch (const std::runtime_error& error) {
      return error.what();
    }
  }();
  return reason;
}

bool is_emulated() {
  static const bool emulated =
      why_no_gpu().empty() && describe_device({.device = DeviceKind::cuda}).find("emulator") != std::string::npos;
  return emulated;
}

void OnEachDevice::SetUp() {
  if (GetParam() == DeviceKind::cuda && !why_no_gpu().empty()) GTEST_SKIP() << why_no_gpu();
}

Simulation OnEachDevice::run(const Scene& scene, double seconds) {
  Simulation simulation(scene, options());
  simulation.advance_to(seconds);
  if (GetParam() == DeviceKind::cuda) {
    Simulation reference(scene, {.device = DeviceKind::cpu});
    reference.advance_to(seconds);
    EXPECT_EQ(simulation.hash(), reference.hash()) << "the devices disagree at " << seconds << " s";
  }
  return simulation;
}

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "spindrift-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  folder_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::filesystem::path Scratch::write(const std::string& name, std::string_view bytes) const {
  std::ofstream(folder_ / name, std::ios::binary) << bytes;
  return folder_ / name;
}

std::string Scratch::read(const std::string& name) const {
  std::ifstream stream(folder_ / name, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

std::vector<std::string> Scratch::names() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder_)) names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

std::filesystem::path source_folder() {
  return std::filesystem::canonical(locate_scene("fountain").parent_path() / ".." / "..");
}

std::filesystem::path samples() {
  const char* folder = std::getenv("SPINDRIFT_SAMPLES");
  return folder != nullptr && std::filesystem::is_directory(folder) ? std::filesystem::absolute(folder) : "";
}

std::string input_error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace spindrift::tests
