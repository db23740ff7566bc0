#include "host/geometry/mesh_pose.h"

#include <glm/gtc/constants.hpp>

#include "host/scene/tracks.h"

namespace spindrift {
namespace {

float control_at(const BlackHole& hole, double seconds) {
  if (hole.control) return sample(*hole.control, seconds).value.x;
  const double speed = hole.speed.keys.empty() ? hole.speed.value : sample(hole.speed, seconds).value.x;
  return kernels::on_circle(static_cast<float>(kernels::fraction_of(speed * seconds / glm::two_pi<double>()))).y + 1;
}

kernels::Placement placement_at(const Mesh& mesh, double seconds) {
  return {sample(mesh.scale, seconds).value, kernels::Rotation::from_degrees(sample(mesh.rotation, seconds).value),
          sample(mesh.position, seconds).value};
}

}  // namespace

bool MeshPose::operator==(const MeshPose& other) const {
  using Bits = std::array<uint32_t, kernels::kWordsIn<MeshPose>>;
  return std::bit_cast<Bits>(*this) == std::bit_cast<Bits>(other);
}

MeshPose pose_of(const Mesh& mesh, double seconds) {
  MeshPose pose{placement_at(mesh, seconds), {}, {}};
  if (const auto& snow = mesh.snow) {
    const vec3 direction = sample(snow->direction, seconds).value;  // keys may pass through zero
    pose.snow = {direction == vec3(0) ? vec3(0, 1, 0) : unit(direction), sample(snow->level, seconds).value.x,
                 sample(snow->wetness, seconds).value.x, sample(snow->depth, seconds).value.x};
  }
  if (const auto& hole = mesh.black_hole)
    pose.hole = {sample(hole->position, seconds).value, control_at(*hole, seconds)};
  return pose;
}

Bounds bounds_of(const Mesh& mesh, double seconds) {
  const kernels::Placement placement = placement_at(mesh, seconds);
  Bounds bounds;
  for (const Vertex& vertex : mesh.source.geometry->vertices) bounds.add(placement.place(vertex.position));
  return bounds;
}

}  // namespace spindrift
