#include "host/geometry/refine.h"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <unordered_map>

#include "spindrift/error.h"

namespace spindrift {
namespace {

constexpr double kMostAddedTriangles = 1e7;

/// Whether an edge is split depends on its ends alone, so the triangles on its two sides always agree.
class Refiner {
 public:
  Refiner(const Geometry& coarse, vec3 scale, double longest)
      : coarse_(coarse), scale_(scale), longest_(longest), fine_{coarse.vertices, {}, coarse.parts, coarse.notices} {}

  Geometry run() && {
    require_within_limit(least_triangles() - static_cast<double>(coarse_.triangles.size()));
    std::vector<size_t> firsts;
    for (const glm::uvec3 triangle : coarse_.triangles) {
      firsts.push_back(fine_.triangles.size());
      add(triangle);
    }
    firsts.push_back(fine_.triangles.size());
    for (MeshPart& part : fine_.parts) {
      part.triangles = firsts[part.first_triangle + part.triangles] - firsts[part.first_triangle];
      part.first_triangle = firsts[part.first_triangle];
    }
    return std::move(fine_);
  }

 private:
  void require_within_limit(double added) const {
    if (added <= kMostAddedTriangles) return;
    throw InputError(fmt::format("edges of {:g} m need more than the limit of {:g} new triangles; raise it", longest_,
                                 kMostAddedTriangles));
  }

  /// A lower bound on the triangles needed, since none may have more area than half of `longest_` squared.
  double least_triangles() const {
    double twice_area = 0;
    for (const glm::uvec3 triangle : coarse_.triangles)
      twice_area += glm::length(glm::cross(edge_of(triangle.x, triangle.y), edge_of(triangle.x, triangle.z)));
    return twice_area > 0 ? twice_area / (longest_ * longest_) : 0;
  }

  glm::dvec3 edge_of(uint32_t tail, uint32_t head) const {
    return (glm::dvec3(fine_.vertices[head].position) - glm::dvec3(fine_.vertices[tail].position)) * scale_;
  }
  double length_of(uint32_t tail, uint32_t head) const { return glm::length(edge_of(tail, head)); }

  uint32_t middle_of(uint32_t tail, uint32_t head) {
    const uint64_t edge = uint64_t{std::min(tail, head)} << 32 | std::max(tail, head);
    const auto [middle, is_new] = middles_.try_emplace(edge, fine_.vertices.size());
    if (is_new) {
      const Vertex a = fine_.vertices[tail];
      const Vertex b = fine_.vertices[head];
      const vec3 normal = a.normal + b.normal;
      fine_.vertices.push_back({(a.position + b.position) / 2.0F, normal == vec3(0) ? a.normal : glm::normalize(normal),
                                (a.uv + b.uv) / 2.0F, (a.color + b.color) / 2.0F});
    }
    return middle->second;
  }

  void add(glm::uvec3 whole) {
    for (pending_ = {whole}; !pending_.empty();) {
      const glm::uvec3 triangle = pending_.back();
      pending_.pop_back();
      const std::array lengths{length_of(triangle.x, triangle.y), length_of(triangle.y, triangle.z),
                               length_of(triangle.z, triangle.x)};
      const auto edge = static_cast<int>(std::ranges::max_element(lengths) - lengths.begin());
      if (lengths[edge] <= longest_) {
        fine_.triangles.push_back(triangle);
        continue;
      }
      require_within_limit(++added_);
      const uint32_t middle = middle_of(triangle[edge], triangle[(edge + 1) % 3]);
      pending_.emplace_back(middle, triangle[(edge + 1) % 3], triangle[(edge + 2) % 3]);
      pending_.emplace_back(triangle[edge], middle, triangle[(edge + 2) % 3]);
    }
  }

  const Geometry& coarse_;
  glm::dvec3 scale_;
  double longest_;
  Geometry fine_;
  std::unordered_map<uint64_t, uint32_t> middles_;
  std::vector<glm::uvec3> pending_;
  double added_ = 0;
};

}  // namespace

std::shared_ptr<const Geometry> refined(std::shared_ptr<const Geometry> geometry, vec3 scale, double longest) {
  Geometry fine = Refiner(*geometry, scale, longest).run();
  if (fine.triangles.size() == geometry->triangles.size()) return geometry;
  return std::make_shared<Geometry>(std::move(fine));
}

}  // namespace spindrift
