// The neighbour grid, and the counting sort that fills it.
//
// Cells are one diameter wide and go on for ever. They are numbered along X, then Y, then Z, modulo the length of
// a table, so far cells may share an entry, which costs only time. The three cells of a row are side by side, and a
// search reads 9 runs of particles in place of 27. Within a cell particles lie in whatever order threads reached it.
#pragma once

#include "kernels/neighbours/cell_arrays.h"

namespace spindrift::kernels {

struct Grid {
  /// In a double, since far from the origin a float would round two touching particles into cells that are not
  /// adjacent.
  double cells_per_metre;
  uint32_t entries;  // a power of two
  uint32_t row_stride;
  uint32_t layer_stride;
  /// The particle count of each entry, which a scan turns into its start index. One extra element then holds the total.
  uint32_t* starts;

  SPINDRIFT_PORTABLE uint32_t& total() const { return starts[entries]; }

  template <class Real>
  SPINDRIFT_PORTABLE Uint<Real> entry_of(const Vec3<Real>& position) const {
    const auto cell = [&](Real metres) {
      return convert<uint32_t>(
          convert<int32_t>(round_down(clamped(convert<double>(metres) * cells_per_metre, -2e9, 2e9))));
    };
    return (cell(position.x) + cell(position.y) * row_stride + cell(position.z) * layer_stride) & (entries - 1);
  }

  /// Calls `take(first, end)` for runs of sorted particles that together cover the 27 cells round `entry`, once each.
  template <class Take>
  SPINDRIFT_PORTABLE void for_each_run(uint32_t entry, Take take) const {
    const uint32_t corner = entry - 1 - row_stride - layer_stride;
    const uint32_t extent = 2 * (row_stride + layer_stride) + 3;
    if (corner <= entries - extent) [[likely]] {
      for (uint32_t layer = 0; layer < 3; ++layer) {
        for (uint32_t row = 0; row < 3; ++row) {
          const uint32_t* run = starts + (corner + layer * layer_stride + row * row_stride);
          take(run[0], run[3]);
        }
      }
      return;
    }
    for (uint32_t row = 0; row < 9; ++row) {
      const uint32_t first = (corner + row / 3 * layer_stride + row % 3 * row_stride) & (entries - 1);
      take(starts[first], starts[lesser(first + 3, entries)]);
      if (first + 3 > entries) take(0, starts[first + 3 - entries]);
    }
  }
};

/// Each moved particle's cell key and rank, which give its place in the next sort.
struct CellKeys {
  static constexpr uint32_t kNone = ~0U;

  uint32_t* keys;   // the entry of the grid; kNone where there is no particle
  uint32_t* ranks;  // its order among the particles with that key
};

/// One item for each place in the arrays, once the grid is scanned.
struct SortIntoCells {
  CellArrays moved;
  CellKeys cell_keys;
  const uint32_t* starts;
  CellArrays sorted;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    const uint32_t entry = cell_keys.keys[item];
    if (entry == CellKeys::kNone) return;
    const uint32_t place = starts[entry] + cell_keys.ranks[item];
    sorted.positions.set(place, moved.positions[item]);
    sorted.velocities.set(place, moved.velocities[item]);
  }
};

}  // namespace spindrift::kernels
