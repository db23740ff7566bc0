#include "host/emission/birth_parameters.h"

#include "host/geometry/trees.h"
#include "host/scene/mesh_links.h"
#include "host/scene/tracks.h"
#include "kernels/emission/paint.h"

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

/// The facets are scaled by `scale`, and their shares of the area are those after `later_scale` too.
kernels::MeshShape lower_surface(Arena& arena, const Geometry& geometry, vec3 scale, glm::dvec3 later_scale) {
  const auto point = [&](size_t vertex) { return geometry.vertices[vertex].position * scale; };
  std::vector<kernels::MeshShape::Facet> facets;
  std::vector<double> shares;
  double area = 0;
  for (const glm::uvec3 triangle : geometry.triangles) {
    const glm::uvec3 corners = facet_corners(triangle, scale);
    const vec3 corner = point(corners.x);
    const kernels::MeshShape::Facet facet{corner, point(corners.y) - corner, point(corners.z) - corner};
    facets.push_back(facet);
    shares.push_back(area);
    area += glm::length(
        glm::cross(glm::dvec3(facet.first_edge) * later_scale, glm::dvec3(facet.second_edge) * later_scale));
  }
  for (double& share : shares) share = area > 0 ? share / area : 0;
  return {arena.upload(shares), arena.upload(facets).data};
}

/// Outward is a point's normal, or with none, away from the origin.
kernels::PointsShape lower_points(Arena& arena, const MeshShape& shape) {
  const kernels::Placement placement{shape.scale, {}};
  std::vector<kernels::Spot> points;
  for (const Vertex& vertex : shape.source.geometry->vertices) {
    const vec3 position = vertex.position * placement.scale;
    const vec3 normal = placement.place_area(vertex.normal) * placement.handedness();
    points.push_back({position, normal != vec3(0) ? normal : position});
  }
  return {arena.upload(points), shape.in_order};
}

}  // namespace

kernels::BirthParameters lower_births(Arena& arena, const Scene& scene, size_t index, kernels::Tearing* tearings) {
  const Emitter& emitter = scene.emitters[index];
  kernels::BirthParameters births;
  std::visit(
      [&]<class Kind>(const Kind& shape) {
        if constexpr (std::is_same_v<Kind, ShedShape>) {
          const Mesh& mesh = scene.meshes[shed_mesh_of(scene, emitter).value()];
          // An animated scale may pass through 0, so it is not weighed.
          const vec3 scale = mesh.scale.keys.empty() ? vec3(mesh.scale.value) : vec3(1);
          births.shape.hold(lower_surface(arena, *mesh.source.geometry, vec3(1), scale));
          births.shedding = arena.upload<kernels::Shedding>({{tearings, mesh.black_hole->tear.value_or(1)}}).data;
        } else if constexpr (!std::is_same_v<Kind, MeshShape>) {
          births.shape.hold(lower_shape(shape));
        } else if (is_cloud(shape)) {
          births.shape.hold(lower_points(arena, shape));
        } else {
          births.shape.hold(lower_surface(arena, *shape.source.geometry, shape.scale, vec3(1)));
        }
      },
      emitter.shape.kind);
  births.path = {lower_track(arena, emitter.position), lower_track(arena, emitter.rotation)};
  births.pose = {emitter.position.value, kernels::Rotation::from_degrees(emitter.rotation.value)};
  births.velocity = {emitter.velocity.min, emitter.velocity.max - emitter.velocity.min};
  births.radial_speed = {emitter.radial_speed.min, emitter.radial_speed.max - emitter.radial_speed.min};
  const float half_sine = kernels::on_circle(emitter.spread / 720).y;  // 1 - cos would cancel for a narrow cone
  births.spread_cap = 2 * half_sine * half_sine;
  births.inherit_velocity = emitter.inherit_velocity;
  births.steps_per_second = scene.simulation.steps_per_second;
  return births;
}

size_t shape_bytes(const Scene& scene, const Emitter& emitter) {
  const auto shed = shed_mesh_of(scene, emitter);
  const auto* shape = std::get_if<MeshShape>(&emitter.shape.kind);
  if (!shed && shape == nullptr) return 0;
  const Geometry& geometry = *(shed ? scene.meshes[*shed].source : shape->source).geometry;
  if (!shed && is_cloud(*shape)) return geometry.vertices.size() * (sizeof(kernels::Spot) + sizeof(glm::vec4));
  const size_t for_facet =
      sizeof(kernels::MeshShape::Facet) + sizeof(double) + (is_painted(emitter) ? sizeof(kernels::Paint::Swatch) : 0);
  return geometry.triangles.size() * for_facet + (shed ? geometry.vertices.size() * sizeof(vec3) : 0);
}

}  // namespace spindrift
