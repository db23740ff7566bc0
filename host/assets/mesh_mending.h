// Ordinary files that Assimp would misread, mostly without a word, are rewritten in memory as it needs them.
#pragma once

#include "host/assets/mesh_screening.h"

namespace spindrift {

/// The bytes to read in place of a screened file's, if any. Throws InputError for a vertex that cannot be made out.
std::optional<std::string> mended_mesh(const std::filesystem::path& file, MeshFormat format, std::string bytes);

}  // namespace spindrift
