#include "host/geometry/topology.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <numeric>

#include "kernels/geometry/normals.h"

namespace spindrift {
namespace {

/// Comparing every pair of faces is too slow at the hub of a larger fan.
constexpr size_t kMaxComparedFaces = 64;

/// `faces` are the angle-weighted normals round one position, and `mean` is their direction.
vec3 smoothed(vec3 face, std::span<const vec3> faces, vec3 mean, float crease_cosine) {
  const vec3 own = kernels::direction_of<float>(face);
  if (own == vec3(0)) return mean == vec3(0) ? vec3(0, 1, 0) : mean;
  if (faces.size() > kMaxComparedFaces) return kernels::dot<float, float>(own, mean) >= crease_cosine ? mean : own;
  vec3 sum(0);
  for (const vec3 other : faces) {
    if (kernels::dot<float, float>(own, other) >= crease_cosine * kernels::length<float>(other)) sum += other;
  }
  return kernels::direction_of<float>(sum);
}

/// Faces that are all within half the crease angle of their mean have no crease between them. Most points are so.
bool is_plainly_smooth(std::span<const vec3> faces, vec3 mean, float crease_cosine) {
  const float half_cosine = std::sqrt(std::max(1 + crease_cosine, 0.0F) / 2) + 1e-3F;
  return mean != vec3(0) &&
         std::ranges::all_of(faces, [&](vec3 face) { return glm::dot(face, mean) >= half_cosine * glm::length(face); });
}

}  // namespace

CornersByPosition::CornersByPosition(const Geometry& geometry)
    : starts_(geometry.vertices.size() + 1), corners_(3 * geometry.triangles.size()) {
  const std::vector<uint32_t> firsts =
      first_equals(geometry.vertices.size(), [&](size_t vertex) { return geometry.vertices[vertex].position; });
  for (uint32_t corner = 0; corner < corners_.size(); ++corner) ++starts_[firsts[vertex_at(geometry, corner)]];
  std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
  for (uint32_t corner = corners_.size(); corner-- > 0;) {
    corners_[--starts_[firsts[vertex_at(geometry, corner)]]] = corner;
  }
}

void weld(Geometry& geometry) {
  std::vector<Vertex>& vertices = geometry.vertices;
  const std::vector<uint32_t> firsts = first_equals(vertices.size(), [&](size_t vertex) { return vertices[vertex]; });
  std::vector<bool> used(vertices.size());
  for (const glm::uvec3 triangle : geometry.triangles) {
    used[firsts[triangle.x]] = used[firsts[triangle.y]] = used[firsts[triangle.z]] = true;
  }
  std::vector<uint32_t> places(vertices.size());
  uint32_t kept = 0;
  for (size_t vertex = 0; vertex < vertices.size(); ++vertex) {
    places[vertex] = used[vertex] ? kept : places[firsts[vertex]];
    if (used[vertex]) vertices[kept++] = vertices[vertex];
  }
  vertices.resize(kept);
  for (glm::uvec3& triangle : geometry.triangles)
    triangle = {places[triangle.x], places[triangle.y], places[triangle.z]};
}

void add_missing_normals(Geometry& geometry, float crease_cosine) {
  std::vector<Vertex>& vertices = geometry.vertices;
  std::vector<bool> missing;
  missing.reserve(vertices.size());
  for (const Vertex& vertex : vertices) missing.push_back(vertex.normal == vec3(0));
  if (std::ranges::find(missing, true) == missing.end()) return;

  CornersByPosition corners(geometry);
  std::vector<vec3> faces;
  for (size_t point = 0; point < missing.size(); ++point) {
    if (corners.at(point).empty()) continue;
    faces.clear();
    for (const uint32_t corner : corners.at(point)) {
      const auto edge = [&](uint32_t onward) {
        return vertices[vertex_at(geometry, corner, onward)].position - vertices[point].position;
      };
      faces.push_back(kernels::angle_weighted_normal(edge(1), edge(2)));
    }
    const vec3 mean = kernels::direction_of<float>(std::accumulate(faces.begin(), faces.end(), vec3(0)));
    const bool is_smooth = is_plainly_smooth(faces, mean, crease_cosine);
    for (size_t face = 0; face < faces.size(); ++face) {
      const uint32_t corner = corners.at(point)[face];
      uint32_t& vertex = geometry.triangles[corner / 3][static_cast<int>(corner % 3)];
      if (!missing[vertex]) continue;
      const vec3 normal = is_smooth ? mean : smoothed(faces[face], faces, mean, crease_cosine);
      if (vertices[vertex].normal != vec3(0) && vertices[vertex].normal != normal) {
        vertices.push_back(vertices[vertex]);
        vertex = vertices.size() - 1;
      }
      vertices[vertex].normal = normal;
    }
  }
}

}  // namespace spindrift
