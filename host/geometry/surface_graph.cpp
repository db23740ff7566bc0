#include "host/geometry/surface_graph.h"

#include <algorithm>
#include <numeric>

#include "host/geometry/topology.h"

namespace spindrift {

Lists::Lists(size_t count, std::span<const glm::uvec2> pairs) : starts(count + 1), entries(pairs.size()) {
  for (const glm::uvec2 pair : pairs) ++starts[pair.x];
  std::inclusive_scan(starts.begin(), starts.end(), starts.begin());
  for (const glm::uvec2 pair : pairs) entries[--starts[pair.x]] = pair.y;

  uint32_t kept = 0;
  for (size_t number = 0; number < count; ++number) {
    const std::span list(entries.begin() + starts[number], entries.begin() + starts[number + 1]);
    std::ranges::sort(list);
    starts[number] = kept;
    for (const uint32_t entry : list) {
      if (kept == starts[number] || entries[kept - 1] != entry) entries[kept++] = entry;
    }
  }
  entries.resize(starts[count] = kept);
}

Lists SurfaceGraph::members() const {
  std::vector<glm::uvec2> pairs;
  pairs.reserve(cells_of_finer.size());
  for (const uint32_t cell : cells_of_finer) pairs.emplace_back(cell, pairs.size());
  return {cells(), pairs};
}

SurfaceGraph surface_graph_of(const Geometry& geometry, vec3 scale) {
  const auto position_of = [&](size_t vertex) { return geometry.vertices[vertex].position; };
  std::vector<uint32_t> cells = first_equals(geometry.vertices.size(), position_of);
  std::vector<vec3> centres;
  for (size_t vertex = 0; vertex < cells.size(); ++vertex) {
    const bool is_first = cells[vertex] == vertex;
    cells[vertex] = is_first ? centres.size() : cells[cells[vertex]];
    if (is_first) centres.push_back(position_of(vertex) * scale);
  }

  std::vector<glm::uvec2> links;
  links.reserve(6 * geometry.triangles.size());
  for (uint32_t corner = 0; corner < 3 * geometry.triangles.size(); ++corner) {
    const uint32_t tail = cells[vertex_at(geometry, corner)];
    const uint32_t head = cells[vertex_at(geometry, corner, 1)];
    if (tail != head) links.insert(links.end(), {{tail, head}, {head, tail}});
  }
  Lists neighbours(centres.size(), links);
  return {std::move(centres), std::move(neighbours), std::move(cells)};
}

SurfaceGraph coarsened(const SurfaceGraph& fine, float width) {
  constexpr uint32_t kFree = ~0U;
  // A patch grows from a cell at the border of those before it, so that cell is off its centre.
  const float reach = 0.8F * width;
  std::vector<uint32_t> cells(fine.cells(), kFree);
  std::vector<vec3> centres;
  std::vector<uint32_t> patch;
  for (uint32_t seed = 0; seed < fine.cells(); ++seed) {
    if (cells[seed] != kFree) continue;
    cells[seed] = centres.size();
    patch = {seed};
    glm::dvec3 sum(0);
    for (size_t next = 0; next < patch.size(); ++next) {
      sum += fine.centres[patch[next]];
      for (const uint32_t other : fine.neighbours[patch[next]]) {
        if (cells[other] != kFree || kernels::length<float>(fine.centres[other] - fine.centres[seed]) > reach) continue;
        cells[other] = centres.size();
        patch.push_back(other);
      }
    }
    centres.emplace_back(sum / static_cast<double>(patch.size()));
  }

  std::vector<glm::uvec2> links;
  for (uint32_t cell = 0; cell < fine.cells(); ++cell) {
    for (const uint32_t other : fine.neighbours[cell]) {
      if (cells[cell] != cells[other]) links.emplace_back(cells[cell], cells[other]);
    }
  }
  Lists neighbours(centres.size(), links);
  return {std::move(centres), std::move(neighbours), std::move(cells)};
}

}  // namespace spindrift
