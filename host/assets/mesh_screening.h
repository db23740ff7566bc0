#pragma once

#include <filesystem>
#include <optional>

namespace spindrift {

enum class MeshFormat : uint8_t { obj, ply, stl, gltf, fbx };

/// The format of a file that is fit to hand to Assimp. Throws InputError for one that Assimp would misread
/// without a word.
MeshFormat screen_mesh_file(const std::filesystem::path& file, std::string_view bytes);

/// Takes the first word off the front of a line. It is empty if there is none.
std::string_view take_word(std::string_view& line);

}  // namespace spindrift
