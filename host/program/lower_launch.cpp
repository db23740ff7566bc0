#include "host/program/lower.h"

namespace spindrift {
namespace {

kernels::SphereShape lower_shape(const PointShape& /*point*/) { return {0, true}; }
kernels::SphereShape lower_shape(const SphereShape& sphere) { return {sphere.radius, sphere.shell}; }
kernels::ConeShape lower_shape(const ConeShape& cone) { return {cone.radius, cone.height, cone.shell}; }
kernels::TorusShape lower_shape(const TorusShape& torus) { return {torus.radius, torus.tube_radius, torus.shell}; }
kernels::BoxShape lower_shape(const LineShape& line) { return {{line.length, 0, 0}, {}, false}; }
kernels::GridShape lower_shape(const GridShape& grid) { return {grid.counts, grid.spacing, grid.jitter}; }

kernels::BoxShape lower_shape(const BoxShape& box) {
  const glm::dvec3 size = box.size;
  const glm::dvec3 areas(size.y * size.z, size.x * size.z, size.x * size.y);
  const double whole = areas.x + areas.y + areas.z;
  if (!box.shell || whole == 0) return {box.size, {}, false};
  return {box.size, vec2(areas.x / whole, (areas.x + areas.y) / whole), true};
}

kernels::DiscShape lower_shape(const DiscShape& disc) {
  const float hole = disc.shell || disc.radius == 0 ? 1 : disc.inner_radius / disc.radius;
  return {disc.radius, hole * hole};
}

}  // namespace

kernels::Launch lower_launch(Arena& arena, const Emitter& emitter) {
  kernels::Launch launch;
  std::visit([&](const auto& shape) { launch.shape.hold(lower_shape(shape)); }, emitter.shape.kind);
  launch.path = {lower_track(arena, emitter.position), lower_track(arena, emitter.rotation)};
  launch.pose = {emitter.position.value, kernels::Rotation::from_degrees(emitter.rotation.value)};
  launch.velocity = {emitter.velocity.min, emitter.velocity.max - emitter.velocity.min};
  launch.radial_speed = {emitter.radial_speed.min, emitter.radial_speed.max - emitter.radial_speed.min};
  const float half_sine = kernels::on_circle(emitter.spread / 720).y;  // 1 - cos would cancel for a narrow cone
  launch.spread_cap = 2 * half_sine * half_sine;
  launch.inherit_velocity = emitter.inherit_velocity;
  return launch;
}

}  // namespace spindrift
