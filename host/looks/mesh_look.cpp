#include "host/geometry/mesh_pose.h"
#include "host/looks/style.h"
#include "host/scene/tracks.h"
#include "spindrift/color.h"

namespace spindrift {
namespace {

glm::vec4 linear_color_at(const Animated<Color>& color, double seconds) {
  Animated<vec3> light(vec3(to_linear(color.value)));
  light.loop = color.loop;
  for (const auto& key : color.keys) light.keys.push_back({key.at, to_linear(key.value)});
  return {vec3(sample(light, seconds).value), 1};
}

kernels::Frames frames_at(const Mesh& mesh, double seconds, int64_t seed) {
  const kernels::Flipbook book = lower_flipbook(mesh.flipbook.value(), /*steps_per_second=*/1);
  const kernels::RandomGenerator random(hash_text(seed, mesh.name), 0);
  const float start = book.start.at(random.uniform(kernels::RandomStream::start_frame));
  kernels::Frames frames = book.frames_at(
      mesh.flipbook->fps ? book.cursor_at_age<double>(book.whole_start ? std::floor(start) : start, seconds)
                         : book.cursor_at_speed(kernels::length(sample(mesh.position, seconds).slope)));
  if (book.plays_row) book.move_to_row(frames, random.uniform(kernels::RandomStream::row));
  return frames;
}

}  // namespace

MeshLook look_of(const Mesh& mesh, double seconds, int64_t seed) {
  const MeshPose pose = pose_of(mesh, seconds);
  const auto& [scale, rotation, position] = pose.placement;
  const kernels::Frames frames = mesh.flipbook ? frames_at(mesh, seconds, seed) : kernels::Frames{};
  return {
      glm::mat4x3(vec3(rotation.x * scale.x), vec3(rotation.y * scale.y), vec3(rotation.z * scale.z), vec3(position)),
      pose.snow.direction,
      pose.snow.level,
      pose.snow.wetness,
      mesh.snow ? linear_color_at(mesh.snow->color, seconds) : glm::vec4(1),
      frames.frame,
      frames.next_frame,
      frames.blend};
}

}  // namespace spindrift
