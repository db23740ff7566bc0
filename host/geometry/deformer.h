#pragma once

#include "host/device/stages.h"
#include "host/geometry/drifts.h"
#include "host/geometry/mesh_parts.h"
#include "host/geometry/mesh_pose.h"
#include "kernels/geometry/snow_cover.h"
#include "kernels/geometry/snow_edges.h"

namespace spindrift {

/// One loaded mesh on a device, and the launches that deform it. They only enqueue.
class Deformer {
 public:
  /// `landings` counts the flakes on each triangle of a mesh that collects snow.
  Deformer(kernels::Device& device, Stages& stages, const Mesh& mesh, const uint64_t* landings = nullptr);

  /// `roofs` are the meshes that may shelter this one.
  void write_positions(const MeshPose& pose, kernels::VectorPlanes positions,
                       std::span<const kernels::Roof> roofs = {});
  // Call these two after `write_positions`, with the same pose.
  void write_normals(const MeshPose& pose, kernels::VectorPlanes positions, kernels::VectorPlanes normals);
  void write_marks(const MeshPose& pose, kernels::VectorPlanes marks);

 private:
  kernels::VectorPlanes allocate_planes();
  void share_normals(const kernels::Placement& placement);
  kernels::VertexEdges edges_at(const kernels::Placement& placement) const;
  void cast_shelter(const MeshPose& pose, std::span<const kernels::Roof> roofs);
  template <bool Snowed>
  kernels::PlacedMesh<Snowed> placed(const MeshPose& pose) const;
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
  kernels::VectorPlanes spare_;  // for sweeps
  std::optional<vec3> scale_of_shared_normals_;

  uint8_t* open_rays_ = nullptr;
  float* exposures_ = nullptr;
  float* swellings_ = nullptr;
  /// The mesh's, and then each roof's with its triangles.
  std::vector<std::pair<MeshPose, const kernels::Triangle*>> poses_of_shelter_;
  std::vector<std::pair<MeshPose, const kernels::Triangle*>> earlier_poses_of_shelter_;

  std::optional<Drifts> drifts_;

  ReachFinder finder_;
  std::optional<MeshPose> pose_of_reach_;
};

}  // namespace spindrift
