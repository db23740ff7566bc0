#pragma once

#include "host/program/arena.h"
#include "host/program/mesh_pose.h"
#include "host/simulation/stages.h"
#include "kernels/meshes/normals.h"

namespace spindrift {

/// One loaded mesh on a device, and the launches that deform it. They only enqueue.
class Deformer {
 public:
  Deformer(kernels::Device& device, Stages& stages, const Mesh& mesh);

  /// What one holds on its device.
  static size_t bytes_for(const Mesh& mesh);

  void write_positions(const MeshPose& pose, kernels::VectorPlanes positions);
  void write_normals(const MeshPose& pose, kernels::VectorPlanes positions, kernels::VectorPlanes normals);

 private:
  kernels::VectorPlanes allocate_planes();
  kernels::VectorPlanes upload_planes(vec3 Vertex::* member);
  template <bool Snowed>
  void deform(const MeshPose& pose, kernels::VectorPlanes positions);

  kernels::Device& device_;
  Stages& stages_;
  const Mesh& mesh_;
  int64_t vertices_;
  Arena arena_;

  kernels::VectorPlanes rest_positions_;
  kernels::VectorPlanes rest_normals_;
  kernels::VectorPlanes rest_facings_;
  const kernels::Wedge* wedges_ = nullptr;
  const kernels::Fan* smooth_fans_ = nullptr;

  const kernels::Fan* whole_fans_ = nullptr;
  kernels::VectorPlanes shared_normals_;
  std::optional<vec3> scale_of_shared_normals_;

  kernels::Extremes* extremes_;
  kernels::Reach* reach_;
  std::optional<MeshPose> pose_of_reach_;
};

}  // namespace spindrift
