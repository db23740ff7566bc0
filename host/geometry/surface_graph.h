// A mesh's surface as a graph of cells, and coarser graphs made by merging neighbours.
#pragma once

#include <span>

#include "spindrift/geometry.h"

namespace spindrift {

/// A list of entries for each index, all in one array (compressed sparse rows).
struct Lists {
  /// Each pair is a number, and an entry of its list. Lists are sorted, with no repeats.
  Lists(size_t count, std::span<const glm::uvec2> pairs);

  std::span<const uint32_t> operator[](size_t number) const {
    return std::span(entries).subspan(starts[number], starts[number + 1] - starts[number]);
  }

  std::vector<uint32_t> starts;  // one more than the lists
  std::vector<uint32_t> entries;
};

struct SurfaceGraph {
  std::vector<vec3> centres;
  Lists neighbours;
  /// The cell of each vertex of the mesh, or of each cell of the graph that this was merged from.
  std::vector<uint32_t> cells_of_finer;

  size_t cells() const { return centres.size(); }
  Lists members() const;
};

/// A cell for each position, so that seams and hard edges are no borders, and a link for each edge.
SurfaceGraph surface_graph_of(const Geometry& geometry, vec3 scale);

/// Merges cells that are linked into patches of about this width. It is the same on every machine.
SurfaceGraph coarsened(const SurfaceGraph& fine, float width);

}  // namespace spindrift
