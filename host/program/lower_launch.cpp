#include "host/program/lower.h"
#include "kernels/meshes/vertices.h"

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

kernels::MeshShape lower_surface(Arena& arena, const MeshShape& shape) {
  const Geometry& geometry = *shape.source.geometry;
  const auto point = [&](size_t vertex) { return geometry.vertices[vertex].position * vec3(shape.scale); };
  const bool mirrored = kernels::Placement{shape.scale, {}}.handedness() < 0;
  std::vector<kernels::MeshShape::Facet> facets;
  std::vector<double> shares;
  double area = 0;
  for (glm::uvec3 triangle : geometry.triangles) {
    if (mirrored) std::swap(triangle.y, triangle.z);
    const vec3 corner = point(triangle.x);
    const kernels::MeshShape::Facet facet{corner, point(triangle.y) - corner, point(triangle.z) - corner};
    facets.push_back(facet);
    shares.push_back(area);
    area += glm::length(glm::cross(glm::dvec3(facet.first_edge), glm::dvec3(facet.second_edge)));
  }
  if (area == 0) {  // then each vertex is as likely as the next
    facets.clear();
    shares.clear();
    for (size_t vertex = 0; vertex < geometry.vertices.size(); ++vertex) {
      facets.push_back({point(vertex), vec3(0), vec3(0)});
      shares.push_back(area++);
    }
  }
  for (double& share : shares) share /= area;
  return {arena.upload(shares), arena.upload(facets).data};
}

}  // namespace

kernels::Launch lower_launch(Arena& arena, const Emitter& emitter) {
  kernels::Launch launch;
  std::visit(
      [&]<class Kind>(const Kind& shape) {
        if constexpr (std::is_same_v<Kind, MeshShape>) {
          launch.shape.hold(lower_surface(arena, shape));
        } else {
          launch.shape.hold(lower_shape(shape));
        }
      },
      emitter.shape.kind);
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
