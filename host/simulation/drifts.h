#pragma once

#include "host/assets/surface_graph.h"
#include "host/program/arena.h"
#include "host/program/mesh_pose.h"
#include "kernels/meshes/drifts.h"

namespace spindrift {

/// The snow that has settled on one mesh, and the launches that spread it. They only enqueue.
class Drifts {
 public:
  /// `gather` has the mesh's own arrays and its landings.
  Drifts(kernels::Device& device, const Mesh& mesh, const kernels::GatherLandings& gather);

  /// About what one holds on the device.
  static size_t bytes_for(const Geometry& geometry);

  void update(const MeshPose& pose);
  /// For each vertex, on the device. They may be past the snow's `depth`.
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
