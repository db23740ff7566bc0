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
    if (slot >= header.used) return 0;
    const auto x = std::bit_cast<float>(chunk.particles[0][slot]);
    if (x != x) return 0;

    const uint32_t tag = chunk.tags[0][slot];
    const Life life{tag, header.drawn_out ? chunk.birth_steps[0][slot] : header.birth_step_in(tag), 0};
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
