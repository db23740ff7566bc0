// Repairs, in memory, ordinary files that Assimp would misread, usually silently.
#pragma once

#include "host/geometry/mesh_validation.h"

namespace spindrift {

/// The bytes to read in place of a validated file's, if any. Throws InputError for a vertex that cannot be made out.
std::optional<std::string> repaired_mesh(const std::filesystem::path& file, MeshFormat format, std::string bytes);

}  // namespace spindrift
