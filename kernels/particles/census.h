// Counts and the state hash, as sums that come out the same in any order.
#pragma once

#include "kernels/particles/program.h"

namespace spindrift::kernels {

/// One item for each slot. It covers the particles at the last whole step.
struct HashParticles {
  const Emitter* emitters;
  const Progress* progresses;
  const Chunk* chunks;
  const ChunkHeader* headers;

  SPINDRIFT_PORTABLE uint64_t operator()(int64_t item) const {
    const ChunkHeader& header = headers[item / kChunkSize];
    const Chunk& chunk = chunks[item / kChunkSize];
    const int slot = static_cast<int>(item % kChunkSize);
    if (slot >= header.used || is_vacant(chunk.particle_at(slot))) return 0;

    const Life life = header.life_at(chunk, slot);
    uint64_t hash = combine(emitters[header.emitter].key, header.number * kChunkSize + life.index());
    hash = scramble(hash + life.birth(progresses[header.emitter].to));
    for (int axis = 0; axis < 3; ++axis) {
      hash = scramble(hash + (uint64_t{chunk.particles[axis][slot]} << 32 | chunk.particles[3 + axis][slot]));
    }
    return hash;
  }
};

/// One item for each chunk. It counts the particles at the time last shown.
struct CountShown {
  const ChunkHeader* headers;
  uint64_t* counts;  // for each emitter

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    if (headers[item].shown > 0) add_to_total(counts[headers[item].emitter], headers[item].shown);
  }
};

}  // namespace spindrift::kernels
