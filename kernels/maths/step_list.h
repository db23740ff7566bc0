#pragma once

#include "kernels/maths/portable.h"

namespace spindrift::kernels {

/// One emitter's selection from a table that all emitters share, seen at one step of a pass. An animated entry has a
/// row for each step, and a constant entry has a single row.
template <class T>
struct StepList {
  const T* table = nullptr;
  const uint32_t* entries = nullptr;  // twice the index of the first row, plus 1 if it is animated
  int size = 0;
  int row = 0;

  SPINDRIFT_PORTABLE StepList in_row(int step) const { return {table, entries, size, step}; }
  SPINDRIFT_PORTABLE const T& operator[](int index) const {
    return table[(entries[index] >> 1) + (entries[index] & 1) * row];
  }
};

}  // namespace spindrift::kernels
