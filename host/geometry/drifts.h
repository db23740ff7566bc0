#pragma once

#include "host/device/arena.h"
#include "host/geometry/mesh_pose.h"
#include "host/geometry/surface_graph.h"
#include "kernels/geometry/drifts.h"

namespace spindrift {

/// The snow that has settled on one mesh, and the launches that spread it. They only enqueue.
class Drifts {
 public:
  /// `gather` has the mesh's own arrays and its landings.
  Drifts(kernels::Device& device, const Mesh& mesh, const kernels::GatherLandings& gather);

  /// An estimate of the device memory that one of these needs.
  static size_t bytes_for(const Geometry& geometry);

  void update(const MeshPose& pose);
  /// The drift's depth at each vertex, on the device. It may exceed the snow's `depth`.
  const float* depths() const { return depths_; }

 private:
  void add_level(const SurfaceGraph& graph, float width, float flake_width);

  kernels::Device& device_;
  Arena arena_;
  kernels::GatherLandings gather_;
  std::vector<kernels::DriftLevel> levels_;  // from the finest
  float deepest_;
  int64_t vertices_;
  const uint32_t* cells_of_vertices_ = nullptr;
  float* depths_;
};

}  // namespace spindrift
