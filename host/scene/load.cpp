#include "host/scene/load.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "host/scene/document.h"
#include "host/scene/input_file.h"
#include "host/scene/keys.h"
#include "host/scene/reader.h"

/// Defined by cmake/link_assets.cmake, in programs that are built elsewhere and link the library.
extern "C" [[gnu::weak]] const char* spindrift_linked_assets();

namespace spindrift {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxSceneBytes = size_t{16} << 20;

fs::path built_in_folder() {
  if (const char* assets = std::getenv("SPINDRIFT_ASSETS")) return fs::path(assets) / "scenes";
  const fs::path beside_program = fs::read_symlink("/proc/self/exe").parent_path();
  std::vector<fs::path> places{beside_program.parent_path() / "share" / "spindrift"};
  if (&spindrift_linked_assets != nullptr) places.emplace_back(spindrift_linked_assets());
  std::error_code unreadable;
  for (const fs::path& place : places) {
    if (fs::is_directory(place / "scenes", unreadable)) return place / "scenes";
  }
  return beside_program / "assets" / "scenes";
}

}  // namespace

fs::path locate_scene(const fs::path& file_or_name) {
  std::error_code unreadable;
  const fs::file_status status = fs::status(file_or_name, unreadable);
  if (file_or_name.has_extension() || file_or_name.has_parent_path() || fs::is_regular_file(status))
    return file_or_name;
  const std::string name = lower_case(file_or_name.string());
  const std::vector<std::string> names = built_in_scenes();
  if (std::ranges::find(names, name) != names.end()) return built_in_folder() / (name + ".toml");
  if (fs::exists(status)) return file_or_name;
  const std::string advice = names.empty()
                                 ? fmt::format("{} holds none, so set SPINDRIFT_ASSETS", built_in_folder().string())
                                 : suggest(name, names);
  throw InputError(fmt::format("{}: no such file or built-in scene; {}", file_or_name.string(), advice));
}

std::string read_scene_text(const fs::path& file) { return read_file(file, kMaxSceneBytes); }

std::vector<std::string> built_in_scenes() {
  std::vector<std::string> names;
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::directory_iterator(built_in_folder(), missing)) {
    if (entry.path().extension() == ".toml") names.push_back(entry.path().stem().string());
  }
  std::ranges::sort(names);
  return names;
}

Scene parse_scene(std::string_view text, const fs::path& file, const std::vector<std::string>& settings) {
  toml::table document = parse_document(text, file);
  for (const std::string& setting : settings) apply_setting(document, setting);
  if (document.empty())
    throw InputError(fmt::format("{}: the scene is empty; start with an [[emitter]]", file.string()));
  Scene scene = read_scene(document, file);
  validate(scene);
  return scene;
}

Scene load_scene(const fs::path& file_or_name, const std::vector<std::string>& settings) {
  const fs::path file = locate_scene(file_or_name);
  return parse_scene(read_scene_text(file), file, settings);
}

}  // namespace spindrift
