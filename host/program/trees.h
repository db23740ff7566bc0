#pragma once

#include <map>

#include "host/program/arena.h"
#include "kernels/meshes/triangle_tree.h"
#include "spindrift/geometry.h"

namespace spindrift {

/// The hierarchies of a scene's meshes on a device, each built on first use.
class Trees {
 public:
  struct Built {
    kernels::TriangleTree tree;
    kernels::TriangleTree::Box bounds;
  };

  explicit Trees(Arena& arena) : arena_(arena) {}

  /// Triangles with no area are left out.
  const Built& of(const Geometry& geometry, vec3 scale);

  /// What one holds on the device, at most.
  static size_t bytes_for(const Geometry& geometry);

 private:
  Arena& arena_;
  std::map<std::tuple<const Geometry*, float, float, float>, Built> built_;
};

}  // namespace spindrift
