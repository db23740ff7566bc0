#pragma once

#include <map>

#include "host/device/arena.h"
#include "kernels/geometry/triangle_tree.h"
#include "kernels/geometry/vertices.h"
#include "spindrift/geometry.h"

namespace spindrift {

/// A triangle's corners, in the order that keeps its normal outward under this scale.
inline glm::uvec3 facet_corners(glm::uvec3 triangle, vec3 scale) {
  return kernels::Placement{scale, {}}.handedness() < 0 ? glm::uvec3(triangle.x, triangle.z, triangle.y) : triangle;
}

/// The bounding-volume hierarchies of a scene's meshes on a device, each built on first use.
class Trees {
 public:
  struct Built {
    kernels::TriangleTree tree;
    kernels::Box bounds;
  };

  explicit Trees(Arena& arena) : arena_(arena) {}

  /// Triangles with no area are left out.
  const Built& of(const Geometry& geometry, vec3 scale);

  /// An upper bound on the device memory of one tree.
  static size_t bytes_for(const Geometry& geometry);

 private:
  Arena& arena_;
  std::map<std::tuple<const Geometry*, float, float, float>, Built> built_;
};

}  // namespace spindrift
