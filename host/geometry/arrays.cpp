// Geometry from the caller's own arrays.

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>

#include "host/geometry/topology.h"
#include "spindrift/error.h"

namespace spindrift {
namespace {

bool is_within_limits(const Vertex& vertex) {
  const auto numbers = std::bit_cast<std::array<float, sizeof(Vertex) / sizeof(float)>>(vertex);
  return std::ranges::all_of(numbers, [](float number) { return std::abs(number) <= Geometry::kMaxCoordinate; });
}

}  // namespace

std::shared_ptr<const Geometry> make_geometry(std::span<const Vertex> vertices, std::span<const glm::uvec3> triangles) {
  if (vertices.empty()) throw InputError("a geometry needs some vertices");
  if (triangles.size() > Geometry::kMaxTriangles)
    throw InputError(fmt::format("{} triangles are past the limit of {}", triangles.size(), Geometry::kMaxTriangles));
  if (const auto wild = std::ranges::find_if_not(vertices, is_within_limits); wild != vertices.end())
    throw InputError(fmt::format("vertex {} has a number that is not finite, or is past 1e9", wild - vertices.begin()));
  std::vector<bool> used(vertices.size(), triangles.empty());
  for (size_t index = 0; index < triangles.size(); ++index) {
    for (const uint32_t corner : {triangles[index].x, triangles[index].y, triangles[index].z}) {
      if (corner >= vertices.size())
        throw InputError(
            fmt::format("triangle {} uses vertex {}, and there are only {}", index, corner, vertices.size()));
      used[corner] = true;
    }
  }

  Geometry geometry{{vertices.begin(), vertices.end()}, {triangles.begin(), triangles.end()}, {}, {}};
  for (Vertex& vertex : geometry.vertices)
    vertex.normal = vertex.normal == vec3(0) ? vec3(0) : vec3(glm::normalize(glm::dvec3(vertex.normal)));
  if (!triangles.empty()) {
    add_missing_normals(geometry, /*crease_cosine=*/-2);  // no edge is that sharp, so no vertex is split
    if (std::ranges::find(used, false) != used.end()) weld(geometry);
    geometry.parts.push_back({0, triangles.size(), {}});
  }
  return std::make_shared<Geometry>(std::move(geometry));
}

}  // namespace spindrift
