// The small kernels behind the embedding API: moving handles, and writing indirect draw commands.
#pragma once

#include "kernels/looks/records.h"
#include "kernels/maths/handle_keys.h"
#include "kernels/storage/state.h"

namespace spindrift::kernels {

/// One item for each handle. The time is relative to the clock, so that a graph can replay it.
struct ExtendHandleKeys {
  HandleKeys* handles;
  const Clock* clock;
  Tick ticks;
  double steps_per_second;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    const auto seconds = [&](Tick tick) { return static_cast<double>(tick) / (steps_per_second * kTicksPerStep); };
    handles[item].reach(seconds(end_of(clock->to)), seconds(end_of(clock->to) + ticks), 1 / steps_per_second);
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
