#pragma once

#include <filesystem>

namespace spindrift {

enum class MeshFormat : uint8_t { obj, ply, stl, gltf, fbx };

/// The format of a file that is fit to hand to Assimp. Throws InputError for one that Assimp would misread
/// without a word.
MeshFormat screen_mesh_file(const std::filesystem::path& file);

}  // namespace spindrift
