#pragma once

#include "spindrift/scene.h"

namespace spindrift {

/// The files and meshes that a scene refers to.
struct Assets {
  std::vector<std::filesystem::path> files;
  std::vector<MeshSource*> meshes;
};
Assets assets_of(Scene& scene);

/// A mesh's own file, and those that it may have drawn on: materials, buffers and, once it is loaded, textures.
std::vector<std::filesystem::path> files_of(const MeshSource& source);

}  // namespace spindrift
