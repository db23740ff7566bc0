#include "host/geometry/trees.h"

#include <glm/geometric.hpp>

#include "host/geometry/box_trees.h"

namespace spindrift {
namespace {

using kernels::Box;
using kernels::Triangle;

std::vector<Triangle> triangles_of(const Geometry& geometry, vec3 scale) {
  std::vector<Triangle> triangles;
  triangles.reserve(geometry.triangles.size());
  for (uint32_t number = 0; number < geometry.triangles.size(); ++number) {
    const glm::uvec3 corners = facet_corners(geometry.triangles[number], scale);
    const auto corner = [&](int index) { return geometry.vertices[corners[index]].position * scale; };
    const glm::dvec3 first = corner(0);
    const glm::dvec3 across = glm::cross(glm::dvec3(corner(1)) - first, glm::dvec3(corner(2)) - first);
    if (across != glm::dvec3(0))
      triangles.push_back({corner(0), corner(1), corner(2), vec3(glm::normalize(across)), number});
  }
  return triangles;
}

Trees::Built build(Arena& arena, const Geometry& geometry, vec3 scale) {
  const std::vector<Triangle> triangles = triangles_of(geometry, scale);
  std::vector<vec3> centres;
  centres.reserve(triangles.size());
  for (const Triangle& triangle : triangles) centres.push_back(triangle.a + triangle.b + triangle.c);
  const BuiltBoxTree tree(centres, [&](uint32_t index) {
    const Triangle& triangle = triangles[index];
    return Box::at(triangle.a).joined(Box::at(triangle.b)).joined(Box::at(triangle.c));
  });
  std::vector<Triangle> sorted;
  sorted.reserve(triangles.size());
  for (const uint32_t index : tree.order) sorted.push_back(triangles[index]);
  return {{tree.upload(arena), arena.upload(sorted).data, tree.boxes[1].reach()}, tree.boxes[1]};
}

}  // namespace

const Trees::Built& Trees::of(const Geometry& geometry, vec3 scale) {
  const std::tuple key(&geometry, scale.x, scale.y, scale.z);
  if (!built_.contains(key)) built_.emplace(key, build(arena_, geometry, scale));
  return built_.at(key);
}

size_t Trees::bytes_for(const Geometry& geometry) {
  const size_t triangles = geometry.triangles.size();
  return triangles * sizeof(Triangle) + BuiltBoxTree::box_bytes_for(triangles);
}

}  // namespace spindrift
