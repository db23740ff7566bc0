// The small kernel that readies emitters for a pass: it moves their clocks, and works out which births matter.
#pragma once

#include "kernels/steppers/emitter.h"

namespace spindrift::kernels {

/// One launch's worth of time. It is all relative to the clock, so the same request can be replayed.
struct Pass {
  Step idle_steps = 0;  // skipped first: nothing that matters is alive in them
  int steps = 0;
  Step steps_to_goal = 0;   // after this pass
  int32_t shown_ticks = 0;  // of a partial step to show afterwards
  bool keeps_totals = false;
  bool is_replay = false;  // as in Clock
};

/// One item for each of `members`.
struct PlanPass {
  const Emitter* emitters;
  EmitterState* states;
  const int* members;
  Pass pass;

  /// It reads nothing that a pass writes, so a GPU may do this while the last pass is still running.
  SPINDRIFT_PORTABLE Clock prepare(int64_t item) const {
    const Emitter& emitter = emitters[members[item]];
    const Clock last = states[members[item]];
    const Schedule& schedule = emitter.schedule;
    Clock clock = last;
    clock.from = last.to + pass.idle_steps;
    clock.to = clock.from + pass.steps;
    clock.shown_ticks = pass.shown_ticks;
    clock.is_replay = pass.is_replay;

    const Step goal = clock.to + pass.steps_to_goal;
    const bool follows_all = emitter.is_traced && pass.keeps_totals;
    const bool tries_all_births = follows_all || (emitter.births.shedding != nullptr && pass.keeps_totals);
    clock.goal = follows_all || emitter.events.queues.size > 0 ? clock.to : goal;
    clock.needed = follows_all ? clock.from : goal - emitter.descendant_steps;
    clock.first_birth = end_of(tries_all_births ? clock.from : greater(clock.needed - emitter.life_steps, clock.from));

    clock.born_by_to = clock.to == last.goal + 1 ? last.born_by_next : schedule.born_by(end_of(clock.to));
    clock.born_by_from = clock.first_birth == end_of(last.to)
                             ? last.born_by_to
                             : lesser(schedule.born_by(clock.first_birth), clock.born_by_to);
    clock.born_by_shown =
        pass.shown_ticks == 0 ? clock.born_by_to : schedule.born_by(end_of(clock.to) + pass.shown_ticks);
    // A ring has chunks for one more step of births, so showing a partial step never has to advance it.
    clock.born_by_next = schedule.born_by(end_of(clock.goal + 1));
    const int64_t blocks = (clock.born_by_next + kChunkSize - 1) / kChunkSize;
    clock.newest_block = blocks - 1;
    clock.newest_chunk = static_cast<int>((blocks + emitter.pool.size - 1) % emitter.pool.size);
    return clock;
  }

  SPINDRIFT_PORTABLE void operator()(int64_t item, const Clock& prepared) const {
    EmitterState& state = states[members[item]];
    static_cast<Clock&>(state) = prepared;
    if (pass.idle_steps > 0) state.stored = 0;
    state.stored_before = state.stored;
    state.claimed = 0;
    if (pass.is_replay) return;
    state.previewed = 0;
    state.queued = 0;
  }
};

}  // namespace spindrift::kernels
