// Divides a pass into legs for one chunk. A single thread works this out, and the chunk's lanes all read it.
#pragma once

#include "kernels/particles/moment.h"

namespace spindrift::kernels {

/// A stretch of a pass with one load and at most one store.
struct Leg {
  Step from = 0;
  Moment end{};
  int first_birth = 0;  // as an index in the chunk
  int births = 0;

  int slots = 0;  // to work through; negative once the pass is over
  int steps = 0;
  Step needed = 0;  // a particle that is dead by then is let go
  const StepPlan* plans = nullptr;
  int plan_stride = 0;
  bool ragged = false;
  bool stores = false;  // a partial step is shown and never stored
  bool shows = false;
};

struct Tally {
  int kept = 0;
  int rewritten = 0;
};

class Itinerary {
 public:
  /// `place` is the chunk's in the emitter's ring.
  SPINDRIFT_PORTABLE Itinerary(const Emitter& source, Progress& clock, ChunkHeader stored, int ring_place,
                               bool only_shows)
      : emitter(source), progress(clock), header(stored), place(ring_place) {
    const int chunks_back = progress.chunks_back(place, emitter.ring);
    if (header.number != progress.newest_chunk - chunks_back) header.used = 0;
    header.number = progress.newest_chunk - chunks_back;
    batch = emitter.first_batch + emitter.ring - 1 - chunks_back;
    dice = Dice(emitter.key, first_id());
    if (only_shows) {
      plan_showing();
    } else {
      plan_first_leg();
    }
  }

  /// Moves on to the next leg.
  SPINDRIFT_PORTABLE void finish_leg(Tally tally) {
    const int kept = tally.kept;
    header.rewritten = static_cast<uint16_t>(tally.rewritten);
    if (leg.stores) header.used = static_cast<uint16_t>(emitter.has_parent() && kept > 0 ? kChunkSize : kept);
    if (leg.shows) header.shown = static_cast<uint16_t>(kept);

    if (leg.end.step < progress.to) {
      leg = {leg.end.step, {progress.to}};
    } else if (leg.end.step == progress.to && progress.shown_ticks > 0) {
      const Moment shown{progress.to + 1, static_cast<int32_t>(kTicksPerStep - progress.shown_ticks)};
      plan_leg(progress.to, shown, progress.born_by_to, progress.born_by_shown);
    } else {
      leg.slots = -1;
      return;
    }
    settle_leg();
  }

  const Emitter& emitter;
  Progress& progress;
  ChunkHeader header;
  int place;
  int batch = 0;
  Dice dice;
  Leg leg;

 private:
  SPINDRIFT_PORTABLE int64_t first_id() const { return header.number * kChunkSize; }

  /// Sets the leg in hand. The ids from `born_before` to `born_after` are born in it.
  SPINDRIFT_PORTABLE void plan_leg(Step from, Moment end, int64_t born_before, int64_t born_after) {
    const auto index_of = [&](int64_t id) { return index_in_chunk(id, header.number); };
    leg = {from, end, index_of(born_before), index_of(born_after) - index_of(born_before)};
    if (emitter.has_parent()) {
      leg.first_birth = 0;
      leg.births =
          end.step > from && header.number >= 0 && emitter.source.was_stirred(header.number, from) ? kChunkSize : 0;
    }
  }

  SPINDRIFT_PORTABLE void settle_leg() {
    leg.stores = leg.end.is_whole() && leg.end.step > leg.from;
    leg.shows = leg.end.tick() == end_of(progress.to) + progress.shown_ticks && progress.to == progress.goal;
    leg.slots = leg.stores || leg.shows ? lesser(header.used + leg.births, kChunkSize) : 0;
    leg.ragged = !leg.end.is_whole() || emitter.leaves_marks;
    leg.needed = emitter.traced ? leg.from : progress.goal;
    leg.steps = static_cast<int>(leg.end.step - leg.from);
    leg.plan_stride = emitter.animated ? 1 : 0;
    leg.plans = emitter.plans + leg.plan_stride * (leg.from - progress.from);
  }

  /// Grains have taken their steps already, and are each in the slot of their id.
  SPINDRIFT_PORTABLE void plan_showing() {
    header.used = header.number >= 0 ? kChunkSize : 0;
    header.drawn_out = true;
    plan_leg(progress.to, {progress.to}, progress.born_by_to, progress.born_by_to);
    settle_leg();
  }

  /// The first leg ends with the births. It packs out all that will not reach the goal, so that the steps
  /// after it run on full lanes that all move alike.
  SPINDRIFT_PORTABLE void plan_first_leg() {
    const Schedule& schedule = emitter.schedule;
    plan_leg(progress.from, {progress.to}, progress.born_by_from, progress.born_by_to);
    if (progress.to - progress.from > 1 && !emitter.has_parent()) {
      const auto birth_step = [&](int index) {
        return step_holding(schedule.time_of(first_id() + index, end_of(progress.from) + 1, end_of(progress.to)));
      };
      if (leg.births > 0) {
        leg.end.step = birth_step(leg.first_birth + leg.births - 1);
        if (header.used == 0) leg.from = birth_step(leg.first_birth) - 1;
      } else if (progress.to - progress.from > 8) {
        leg.end.step = progress.from + 1;
      }
    }
    if (leg.births > 0 && header.used == 0) {
      const int64_t last_id = lesser(first_id() + kChunkSize, schedule.total) - 1;
      const bool surely_brief = last_id < progress.born_by_to && leg.end.step - leg.from <= Life::kDelays;
      header.first_step = static_cast<uint32_t>(leg.from + 1);
      header.drawn_out =
          emitter.has_parent() || (!surely_brief && schedule.born_by(end_of(leg.from + Life::kDelays)) <= last_id);
    }
    settle_leg();
  }
};

}  // namespace spindrift::kernels
