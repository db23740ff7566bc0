// Hashes of the geometry that affects motion. The scene's keys name only the file, so they miss a change to its
// contents.
#pragma once

#include "spindrift/scene.h"

namespace spindrift {

struct GeometryDigest {
  std::string name;  // for a message
  uint64_t hash;
};

/// One for each mesh that particles hit, settle on or are born on. It is of positions alone, so a mesh may be painted,
/// smoothed or renumbered. Checkpoints store the hashes, so those of a given scene may never change. The scene's meshes
/// must be loaded.
std::vector<GeometryDigest> digest_geometry(const Scene& scene);

/// Whether two scenes have the same digests. Geometry that they share is not read.
bool have_same_geometry(const Scene& scene, const Scene& other);

}  // namespace spindrift
