#include "host/scene/mesh_links.h"

#include <glm/geometric.hpp>

#include "host/scene/keys.h"

namespace spindrift {
namespace {

void take_shape(Collider& collider, const Mesh& mesh) {
  collider.kind = MeshCollider{.source = mesh.source, .scale = mesh.scale.value};
  collider.position = mesh.position;
  collider.rotation = mesh.rotation;
}

}  // namespace

bool reaches(const std::optional<std::vector<std::string>>& names, const Emitter& emitter) {
  return !names || std::ranges::find(*names, emitter.name) != names->end();
}

std::vector<Obstacle> obstacles_of(const Scene& scene) {
  std::vector<Obstacle> obstacles;
  for (const Force& force : scene.forces) {
    const auto* attractor = std::get_if<Attractor>(&force.kind);
    if (attractor == nullptr || attractor->horizon == 0) continue;
    // As a collider the horizon is swept, so the fastest particles cannot jump it.
    obstacles.push_back({.collider = {.kind = SphereCollider{attractor->horizon},
                                      .emitters = force.emitters,
                                      .position = attractor->position,
                                      .kill = true},
                         .is_horizon = true});
  }
  for (size_t index = 0; index < scene.meshes.size(); ++index) {
    const Mesh& mesh = scene.meshes[index];
    if (!mesh.collects_snow()) continue;
    obstacles.push_back({{.kind = {}, .emitters = mesh.snow->settle->emitters, .kill = true}, index});
    take_shape(obstacles.back().collider, mesh);
  }
  for (const Collider& collider : scene.colliders) {
    obstacles.push_back({collider});
    const auto* kind = std::get_if<MeshCollider>(&collider.kind);
    if (kind != nullptr && kind->mesh)
      take_shape(obstacles.back().collider, scene.meshes[find_named(scene.meshes, *kind->mesh).value()]);
  }
  return obstacles;
}

std::optional<size_t> shed_mesh_of(const Scene& scene, const Emitter& emitter) {
  const auto* shape = std::get_if<ShedShape>(&emitter.shape.kind);
  return shape != nullptr ? find_named(scene.meshes, shape->mesh) : std::nullopt;
}

bool is_cloud(const MeshShape& shape) {
  const Geometry& geometry = *shape.source.geometry;
  return std::ranges::all_of(geometry.triangles, [&](glm::uvec3 triangle) {
    const auto point = [&](int corner) { return geometry.vertices[triangle[corner]].position * vec3(shape.scale); };
    return glm::cross(glm::dvec3(point(1) - point(0)), glm::dvec3(point(2) - point(0))) == glm::dvec3(0);
  });
}

bool is_painted(const Emitter& emitter) {
  if (const auto* shed = std::get_if<ShedShape>(&emitter.shape.kind)) return shed->colors;
  const auto* shape = std::get_if<MeshShape>(&emitter.shape.kind);
  return shape != nullptr && shape->colors.value_or(shape->source.geometry->triangles.empty());
}

bool moves_particles(const Scene& scene, const Mesh& mesh) {
  const auto stops = [&](const Collider& collider) {
    const auto* kind = std::get_if<MeshCollider>(&collider.kind);
    return kind != nullptr && kind->mesh == mesh.name;
  };
  const auto is_shed = [&](const Emitter& emitter) {
    const auto* shape = std::get_if<ShedShape>(&emitter.shape.kind);
    return shape != nullptr && shape->mesh == mesh.name;
  };
  return mesh.collects_snow() || std::ranges::any_of(scene.colliders, stops) ||
         std::ranges::any_of(scene.emitters, is_shed);
}

}  // namespace spindrift
