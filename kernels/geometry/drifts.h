// From the flakes on each triangle to a blanket of snow. Each flake is spread over a few times its own size, and snow
// slides to its neighbours until it lies at its angle of repose. Both keep its volume.
//
// A sweep moves snow by one cell only, so this is a cascade, as in multigrid: cells are merged into ever larger ones,
// and the snow settles on the coarsest level first. The result follows from the counts alone, and has no history.
#pragma once

#include "kernels/geometry/normals.h"

namespace spindrift::kernels {

/// The slope of the angle of repose, about 40°. Between two links the slope can be a little steeper than along either.
constexpr float kRepose = 0.83F;

/// From a cell to a neighbour.
struct DriftLink {
  uint32_t cell;
  float largest_step;  // m; the largest difference of depth that does not slide
  float spreading;     // the share of a smaller difference that flows all the same
};

struct alignas(8) DriftCell {
  float depth;     // m, along the snow's direction
  float capacity;  // m², its area shared among its links
};

/// A cell of the finest level is the vertices at one position.
struct DriftLevel {
  int64_t cells = 0;
  const uint32_t* link_starts = nullptr;  // one more than the cells
  const DriftLink* links = nullptr;
  const uint32_t* parents = nullptr;       // null on the coarsest level
  const uint32_t* child_starts = nullptr;  // these two are null on the finest
  const uint32_t* children = nullptr;
  float largest_bump = 0;  // m; by how much a child may stand out from its parent

  float* areas = nullptr;   // projected along the snow's direction
  float* landed = nullptr;  // the depth before any sliding
  float* bumps = nullptr;   // the most that a child's landed depth differs from this cell's
  DriftCell* settled = nullptr;
  DriftCell* spare = nullptr;
};

/// One item for each cell of the finest level, which takes a third of each triangle round it.
struct GatherLandings {
  VectorPlanes rest_positions;
  const uint32_t* first_vertices = nullptr;  // of each cell
  const Fan* whole_fans;
  const Wedge* wedges;
  const uint32_t* wedge_triangles;
  const uint64_t* landings;
  vec3 scale{};
  vec3 direction{};  // in the mesh's own frame
  float flake_volume;
  DriftLevel level{};

  SPINDRIFT_PORTABLE void operator()(int64_t cell) const {
    constexpr float kLeastFacing = 0.15F;  // or one flake on a wall would be a tower
    const vec3 centre = rest_positions[first_vertices[cell]];
    const Fan fan = whole_fans[first_vertices[cell]];
    uint64_t flakes = 0;
    float area = kTiny;
    for (uint32_t index = fan.first; index < fan.end; ++index) {
      flakes += landings[wedge_triangles[index]];
      const vec3 across = cross((rest_positions[wedges[index].next] - centre) * scale,
                                (rest_positions[wedges[index].previous] - centre) * scale);
      area += greater(fabsf(dot(across, direction)), kLeastFacing * length(across)) / 2;
    }
    level.areas[cell] = area / 3;
    level.landed[cell] = static_cast<float>(flakes) * flake_volume / area;
  }
};

/// One item for each cell of `coarse`.
struct CoarsenDrifts {
  DriftLevel fine;
  DriftLevel coarse;

  SPINDRIFT_PORTABLE void operator()(int64_t cell) const {
    float area = 0;
    float volume = 0;
    float lowest = kInfinity;
    float highest = 0;
    for (uint32_t index = coarse.child_starts[cell]; index < coarse.child_starts[cell + 1]; ++index) {
      const uint32_t child = coarse.children[index];
      area += fine.areas[child];
      volume = mul_add(fine.areas[child], fine.landed[child], volume);
      lowest = lesser(lowest, fine.landed[child]);
      highest = greater(highest, fine.landed[child]);
    }
    const float mean = volume / area;
    coarse.areas[cell] = area;
    coarse.landed[cell] = mean;
    coarse.bumps[cell] = greater(highest - mean, mean - lowest);
  }
};

/// One item for each cell of `fine`. A cell takes its parent's settled depth, plus as much of its own deviation from
/// the parent's mean as is stable. The deviations sum to zero, so volume is conserved.
struct RefineDrifts {
  DriftLevel fine;
  DriftLevel coarse;  // with no cells if `fine` is the coarsest
  float deepest;      // depth is capped here, so that a full drift stops spreading

  SPINDRIFT_PORTABLE void operator()(int64_t cell) const {
    const auto links = static_cast<float>(greater(fine.link_starts[cell + 1] - fine.link_starts[cell], 1U));
    fine.settled[cell] = {coarse.cells == 0 ? lesser(fine.landed[cell], deepest) : inherited(cell),
                          fine.areas[cell] / links};
  }

 private:
  SPINDRIFT_PORTABLE float inherited(int64_t cell) const {
    const uint32_t parent = fine.parents[cell];
    const float before = coarse.landed[parent];
    const float after = coarse.settled[parent].depth;
    const float left = after < before ? after / before : 1;
    const float kept = lesser(left, coarse.largest_bump / greater(coarse.bumps[parent], kTiny));
    return greater(mul_add(fine.landed[cell] - before, kept, after), 0.0F);
  }
};

/// One sweep, from `settled` to `spare`, with one item for each cell. Both ends of a link work out the same flow.
struct SlideDrifts {
  DriftLevel level;

  SPINDRIFT_PORTABLE void operator()(int64_t cell) const {
    constexpr float kRelaxation = 0.8F;  // at 1, alternate cells could swap their snow for ever
    const DriftCell own = level.settled[cell];
    const uint32_t first = level.link_starts[cell];
    const uint32_t end = level.link_starts[cell + 1];
    float gained = 0;
    for (uint32_t index = first; index < end; ++index) {
      const DriftLink link = level.links[index];
      const DriftCell other = level.settled[link.cell];
      const float step = other.depth - own.depth;
      const float standing = clamped(step, -link.largest_step, link.largest_step);
      gained =
          mul_add(lesser(own.capacity, other.capacity), mul_add(standing, link.spreading, step - standing), gained);
    }
    level.spare[cell] = {greater(mul_add(gained, kRelaxation / level.areas[cell], own.depth), 0.0F), own.capacity};
  }
};

/// One item for each vertex.
struct ScatterDrifts {
  const DriftCell* settled;
  const uint32_t* cells;  // of each vertex
  float* depths;

  SPINDRIFT_PORTABLE void operator()(int64_t vertex) const { depths[vertex] = settled[cells[vertex]].depth; }
};

}  // namespace spindrift::kernels
