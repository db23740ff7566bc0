#pragma once

#include <filesystem>
#include <optional>

namespace spindrift {

enum class MeshFormat : uint8_t { obj, ply, stl, gltf, fbx };

/// Checks that a file is safe to hand to Assimp, and returns its format. Throws InputError for one that Assimp would
/// silently misread.
MeshFormat validate_mesh_file(const std::filesystem::path& file, std::string_view bytes);

/// Takes the first word off the front of a line. It is empty if there is none.
std::string_view take_word(std::string_view& line);

}  // namespace spindrift
