// The two steps of `load_scene` that come before parsing.
#pragma once

#include <filesystem>
#include <string>

namespace spindrift {

/// A file wins over a built-in scene of the same name.
std::filesystem::path locate_scene(const std::filesystem::path& file_or_name);
std::string read_scene_text(const std::filesystem::path& file);

}  // namespace spindrift
