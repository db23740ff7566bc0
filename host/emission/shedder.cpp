#include "host/emission/shedder.h"

namespace spindrift {

Shedder::Shedder(kernels::Device& device, const Mesh& mesh, double steps_per_second)
    : device_(device),
      mesh_(mesh),
      steps_per_second_(steps_per_second),
      arena_(device),
      table_(arena_.allocate<kernels::Tearing>(kernels::kMaxPassSteps + 1)),
      rest_positions_(upload_planes(arena_, *mesh.source.geometry, &Vertex::position)),
      finder_(arena_) {}

void Shedder::plan(kernels::Step from, int steps) {
  const auto pose_after = [&](int row) { return pose_of(mesh_, static_cast<double>(from + row) / steps_per_second_); };
  for (int row = 0; row < steps; ++row) {
    const MeshPose before = pose_after(row);
    const MeshPose pose = pose_after(row + 1);
    const MeshPose without_control{pose.placement, {}, {pose.hole.position}};
    if (std::exchange(pose_of_reach_, without_control) != without_control) {
      finder_.find(device_, kernels::PlacedMesh<false>{rest_positions_, {}, pose.placement, {}},
                   std::ssize(mesh_.source.geometry->vertices), pose.hole.position);
    }
    const kernels::Tearing tearing{pose.placement, pose.hole, before.placement, before.hole, {}};
    device_.for_each(1, kernels::NoteTearing{tearing, finder_.reach(), table_ + row});
  }
}

}  // namespace spindrift
