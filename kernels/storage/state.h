// An emitter's clock and counters. They are on the device, so a replayed graph moves on in time.
#pragma once

#include "kernels/maths/clock.h"

namespace spindrift::kernels {

/// An emitter's range of time and counts of births, for the current pass.
struct alignas(16) Clock {
  Step from;
  Step to;
  Step goal;         // the step to be shown, which decides the ids that a ring's chunks hold
  Step needed;       // a particle that is dead by its end makes no difference to the advance
  Tick first_birth;  // nor does a particle that is born by this tick
  int64_t newest_block;
  int64_t born_by_from;
  int64_t born_by_to;
  int64_t born_by_shown;
  int64_t born_by_next;  // the step after the goal
  int newest_chunk;      // of a ring
  int32_t shown_ticks;   // past the end of `to`
  bool is_replay;        // of a partial step that has been shown, and whose events are in the queues already

  /// How much older than the newest is a chunk of a ring.
  SPINDRIFT_PORTABLE int chunks_back(int chunk, int ring) const {
    return newest_chunk - chunk + (chunk > newest_chunk ? ring : 0);
  }
};

/// What a checkpoint keeps.
struct Totals {
  uint64_t born;     // counted only where the schedule does not say
  uint64_t escaped;  // ran off to infinity
  uint64_t events_past_limit;
};

struct EmitterState : Clock {
  Totals totals;
  uint64_t previewed;  // born in the partial step

  // Of a dense pool.
  uint64_t stored;         // the slots in use
  uint64_t stored_before;  // the pass
  uint32_t queued;         // events of the pass, for a sub-emitter
  /// Births of the pass that chunks have offered slots for. Threads take turns at it, so it has a cache line to itself.
  alignas(64) uint64_t claimed;
};

}  // namespace spindrift::kernels
