#pragma once

#include "host/geometry/mesh_parts.h"
#include "host/geometry/mesh_pose.h"
#include "kernels/emission/shedding.h"

namespace spindrift {

/// Tells an emitter where the mesh that it is shed from and that mesh's black hole are, step by step.
class Shedder {
 public:
  Shedder(kernels::Device& device, const Mesh& mesh, double steps_per_second);

  /// A row for each step of a pass, on the device.
  kernels::Tearing* table() const { return table_; }

  /// Fills the table for the steps after `from`. It only enqueues.
  void plan(kernels::Step from, int steps);

 private:
  kernels::Device& device_;
  const Mesh& mesh_;
  double steps_per_second_;
  Arena arena_;
  kernels::Tearing* table_;
  kernels::VectorPlanes rest_positions_;
  ReachFinder finder_;
  std::optional<MeshPose> pose_of_reach_;
};

}  // namespace spindrift
