// Counts and the state hash, as sums that come out the same in any order.
#pragma once

#include "kernels/maths/random.h"
#include "kernels/storage/pool.h"

namespace spindrift::kernels {

/// One item for each slot. It covers the particles at the last whole step.
struct HashParticles {
  Pool pool;
  uint64_t key;
  Step step;
  int end_column;  // of the attributes that are hashed

  SPINDRIFT_PORTABLE uint64_t operator()(int64_t item) const {
    const ChunkView chunk = pool[item / kChunkSize];
    const int slot = static_cast<int>(item % kChunkSize);
    if (!chunk.holds(slot)) return 0;
    uint64_t hash = scramble(combine(key, chunk.id_at(slot)) + chunk.life_at(slot).birth(step));
    for (int axis = 0; axis < 3; ++axis)
      hash = scramble(hash + (uint64_t{chunk.columns[axis][slot]} << 32 | chunk.columns[3 + axis][slot]));
    for (int column = pool.first_attribute(); column < end_column; ++column)
      hash = combine(hash, chunk.columns[column][slot]);
    return hash;
  }
};

/// One item for each chunk. It counts the particles at the time last shown.
struct CountShown {
  const ChunkHeader* headers;
  uint64_t* count;

  SPINDRIFT_PORTABLE void operator()(int64_t chunk) const {
    if (headers[chunk].shown > 0) atomic_add(*count, headers[chunk].shown);
  }
};

/// One item for each slot. It counts the particles at the last whole step, less any that the caller has killed.
struct CountAlive {
  using Result = int64_t;

  Pool pool;

  SPINDRIFT_PORTABLE static Result join(Result a, Result b) { return a + b; }
  SPINDRIFT_PORTABLE Result operator()(int64_t item) const {
    return pool[item / kChunkSize].holds(static_cast<int>(item % kChunkSize)) ? 1 : 0;
  }
};

}  // namespace spindrift::kernels
