// The small kernels behind the caller's hand in a scene. Values travel as arguments, since a copy from the host may
// wait.
#pragma once

#include "kernels/embedding/trail.h"
#include "kernels/particles/records.h"

namespace spindrift::kernels {

/// One item.
template <class T>
struct Store {
  T* to;
  T value;

  SPINDRIFT_PORTABLE void operator()(int64_t /*item*/) const { *to = value; }
};

/// One item for each trail. The time is relative to the clock, so that a graph can replay it.
struct ExtendTrails {
  Trail* trails;
  const Clock* clock;
  Tick ticks;
  double steps_per_second;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    const auto seconds = [&](Tick tick) { return static_cast<double>(tick) / (steps_per_second * kTicksPerStep); };
    trails[item].reach(seconds(end_of(clock->to)), seconds(end_of(clock->to) + ticks), 1 / steps_per_second);
  }
};

/// One item for each slot of a ring.
struct CountAlive {
  using Result = int64_t;

  const Chunk* chunks;
  const ChunkHeader* headers;

  SPINDRIFT_PORTABLE static Result join(Result a, Result b) { return a + b; }
  SPINDRIFT_PORTABLE Result operator()(int64_t item) const {
    const auto slot = static_cast<int>(item % kChunkSize);
    return slot < headers[item / kChunkSize].used && !is_vacant(chunks[item / kChunkSize].particle_at(slot)) ? 1 : 0;
  }
};

/// One item for each batch.
struct WriteDrawCommands {
  Batches batches;
  uvec4* commands;
  uint32_t vertices_each;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    commands[item] = {batches.count(item) * vertices_each, 1, item * kChunkSize * vertices_each, 0};
  }
};

}  // namespace spindrift::kernels
