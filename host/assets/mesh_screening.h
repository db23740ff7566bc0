#pragma once

#include <filesystem>
#include <optional>

namespace spindrift {

enum class MeshFormat : uint8_t { obj, ply, stl, gltf, fbx };

/// The format of a file that is fit to hand to Assimp. Throws InputError for one that Assimp would misread
/// without a word.
MeshFormat screen_mesh_file(const std::filesystem::path& file);

/// If the body of a binary PLY starts with a line feed, Assimp takes that for the end of the header's CR LF, and
/// garbles the rest. For such a file, which has been screened, this gives its bytes with a real CR LF.
std::optional<std::string> mended_ply(const std::filesystem::path& file);

}  // namespace spindrift
