// What the tests share: running on each device, scratch files and the samples.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>

#include "spindrift/simulation.h"

namespace spindrift::tests {

/// Why there is no GPU to test, or nothing if there is one.
const std::string& why_no_gpu();

/// Whether the GPU is an emulator's. Such a device has that word in its name.
bool is_emulated();

/// The size of a test's work: `full`, or `emulated` where the GPU is an emulator's, and so thousands of times slower.
template <class Size>
Size sized(Size full, Size emulated) {
  return std::move(is_emulated() ? emulated : full);
}

/// A suite that derives from this, and is named in ON_EACH_DEVICE, runs on the CPU and on the GPU.
class OnEachDevice : public testing::TestWithParam<DeviceKind> {
 protected:
  void SetUp() override;

  static Options options() { return {.device = GetParam()}; }
  static Simulation start(std::string_view toml) { return Simulation(parse_scene(toml), options()); }
  /// On the GPU this also checks that the CPU reaches the same hash.
  static Simulation run(const Scene& scene, double seconds);
  static Simulation run(std::string_view toml, double seconds) { return run(parse_scene(toml), seconds); }
};

#define ON_EACH_DEVICE(Suite)                                                           \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(DeviceKind::cpu, DeviceKind::cuda), \
                           [](const auto& test) { return test.param == DeviceKind::cpu ? "cpu" : "cuda"; })

/// A folder that is removed with this object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::filesystem::path operator/(const std::string& name) const { return folder_ / name; }
  std::filesystem::path write(const std::string& name, std::string_view bytes) const;
  std::string read(const std::string& name) const;
  std::vector<std::string> names() const;

 private:
  std::filesystem::path folder_;
};

/// The checkout that the built-in scenes come from. It moves with SPINDRIFT_ASSETS, as to a GPU host.
std::filesystem::path source_folder();

/// The folder that SPINDRIFT_SAMPLES names. A test skips if this is empty.
std::filesystem::path samples();

/// The message of the InputError that `action` throws, or "no error".
std::string input_error_of(const std::function<void()>& action);

}  // namespace spindrift::tests
