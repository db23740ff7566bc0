#include "host/program/mesh_pose.h"

#include <glm/gtc/constants.hpp>

#include "host/program/lower.h"
#include "spindrift/color.h"

namespace spindrift {
namespace {

glm::vec4 linear_color_at(const Animated<Color>& color, double seconds) {
  Animated<vec3> light(vec3(to_linear(color.value)));
  light.loop = color.loop;
  for (const auto& key : color.keys) light.keys.push_back({key.at, to_linear(key.value)});
  return {vec3(sample(light, seconds).value), 1};
}

float control_at(const BlackHole& hole, double seconds) {
  if (hole.control) return sample(*hole.control, seconds).value.x;
  const double speed = hole.speed.keys.empty() ? hole.speed.value : sample(hole.speed, seconds).value.x;
  return kernels::on_circle(static_cast<float>(kernels::fraction_of(speed * seconds / glm::two_pi<double>()))).y + 1;
}

kernels::Frames frames_at(const Mesh& mesh, double seconds, int64_t seed) {
  const kernels::Flipbook book = lower_flipbook(mesh.flipbook.value(), /*steps_per_second=*/1);
  const kernels::Dice dice(hash_text(seed, mesh.name), 0);
  const float start = book.start.at(dice.roll(0, kernels::Attribute::start_frame));
  kernels::Frames frames =
      book.frames_at(mesh.flipbook->fps ? book.cursor_at_age(book.whole_start ? std::floor(start) : start, seconds)
                                        : book.cursor_at_speed(kernels::length(sample(mesh.position, seconds).slope)));
  if (book.plays_row) book.move_to_row(frames, dice.roll(0, kernels::Attribute::row));
  return frames;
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

MeshLook look_of(const Mesh& mesh, double seconds, int64_t seed) {
  const MeshPose pose = pose_of(mesh, seconds);
  const auto& [scale, rotation, position] = pose.placement;
  const kernels::Frames frames = mesh.flipbook ? frames_at(mesh, seconds, seed) : kernels::Frames{};
  return {glm::mat4x3(rotation.x * scale.x, rotation.y * scale.y, rotation.z * scale.z, position),
          pose.snow.direction,
          pose.snow.level,
          pose.snow.wetness,
          mesh.snow ? linear_color_at(mesh.snow->color, seconds) : glm::vec4(1),
          frames.frame,
          frames.next_frame,
          frames.blend};
}

Bounds bounds_of(const Mesh& mesh, double seconds) {
  const kernels::Placement placement = placement_at(mesh, seconds);
  Bounds bounds;
  for (const Vertex& vertex : mesh.source.geometry->vertices) bounds.add(placement.place(vertex.position));
  return bounds;
}

}  // namespace spindrift
