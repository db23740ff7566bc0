#pragma once

#include "spindrift/scene.h"

namespace spindrift {

/// What a scene's keys name outside it.
struct Assets {
  std::vector<std::filesystem::path> files;
  std::vector<MeshSource*> meshes;
};
Assets assets_of(Scene& scene);

/// A mesh's own file, and those that it may have drawn on: materials, buffers and, once it is loaded, textures.
std::vector<std::filesystem::path> files_of(const MeshSource& source);

}  // namespace spindrift
