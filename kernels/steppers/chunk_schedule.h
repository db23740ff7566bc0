// What one chunk does in a pass: which steps, and which births. A single thread works this out, and the chunk's lanes
// all read it. There is a schedule for each kind of pool.
#pragma once

#include "kernels/emission/birth_times.h"
#include "kernels/steppers/emitter.h"

namespace spindrift::kernels {

/// A stretch of a pass with one load and at most one store.
struct StepRange {
  Step from = 0;
  Moment end{};
  int first_birth = 0;  // as an index in a ring's block of ids
  int births = 0;
  int slots = 0;  // to work through; negative once the pass is over
  int steps = 0;
  Step needed = 0;  // a particle that is dead by then is let go
  int first_row = 0;
  bool stores = false;  // a partial step is shown and never stored
  bool shows = false;
};

struct Tally {
  int kept = 0;
  int rewritten = 0;
  int born = 0;
};

/// What the two schedules share.
struct ChunkSchedule {
  const Emitter& emitter;
  EmitterState& state;
  ChunkHeader header;
  int batch = 0;
  StepRange range{};

 protected:
  SPINDRIFT_PORTABLE ChunkSchedule(const Emitter& source, EmitterState& clock, ChunkHeader stored)
      : emitter(source), state(clock), header(stored) {}

  SPINDRIFT_PORTABLE Moment shown_moment() const {
    return {state.to + 1, static_cast<int32_t>(kTicksPerStep - state.shown_ticks)};
  }

  /// Fills in the rest of a range that has its ends and its births.
  SPINDRIFT_PORTABLE void complete_range() {
    SPINDRIFT_ASSERT(range.births >= 0 && header.used + range.births <= kChunkSize);
    range.stores = range.end.is_whole() && range.end.step > range.from;
    range.shows = range.end.tick() == end_of(state.to) + state.shown_ticks && state.to == state.goal;
    range.slots = range.stores || range.shows ? header.used + range.births : 0;
    range.needed = greater(state.needed, range.from);
    range.steps = static_cast<int>(range.end.step - range.from);
    range.first_row = static_cast<int>(range.from - state.from);
  }

  SPINDRIFT_PORTABLE void record(Tally tally) {
    SPINDRIFT_ASSERT(tally.kept <= range.slots);
    header.rewritten = static_cast<uint16_t>(tally.rewritten);
    if (range.stores) header.used = static_cast<uint16_t>(tally.kept);
    if (range.shows) header.shown = static_cast<uint16_t>(tally.kept);
  }
};

class RingSchedule : public ChunkSchedule {
 public:
  static constexpr bool kIsDense = false;
  static constexpr int kColumnsRead = kBirthStepColumn;

  SPINDRIFT_PORTABLE RingSchedule(const Emitter& source, EmitterState& clock, ChunkHeader stored, int chunk)
      : ChunkSchedule(source, clock, stored) {
    const int chunks_back = state.chunks_back(chunk, emitter.pool.size);
    if (header.block != state.newest_block - chunks_back) header.used = 0;
    header.block = state.newest_block - chunks_back;
    batch = emitter.first_batch + emitter.pool.size - 1 - chunks_back;
    random = RandomGenerator(emitter.key, first_id());
    plan_first_range();
  }

  SPINDRIFT_PORTABLE void finish_range(Tally tally) {
    record(tally);
    if (range.end.step < state.to) {
      range = {range.end.step, {state.to}};
    } else if (range.end.step == state.to && state.shown_ticks > 0) {
      plan_range(state.to, shown_moment(), state.born_by_to, state.born_by_shown);
    } else {
      range.slots = -1;
      return;
    }
    complete_range();
  }

  SPINDRIFT_PORTABLE int64_t first_id() const { return header.block * kChunkSize; }

  RandomGenerator random;  // of its first id

 private:
  /// Sets the range, with this chunk's share of the ids [born_before, born_after) as its births.
  SPINDRIFT_PORTABLE void plan_range(Step from, Moment end, int64_t born_before, int64_t born_after) {
    const auto index_of = [&](int64_t id) {
      return static_cast<int>(clamped<int64_t>(id - first_id(), 0, kChunkSize));
    };
    range = {from, end, index_of(born_before), index_of(born_after) - index_of(born_before)};
  }

  /// Ends the first range at the chunk's last birth. Its store drops particles that will not reach the goal, so later
  /// steps run on full packets with no births.
  SPINDRIFT_PORTABLE void plan_first_range() {
    const Schedule& schedule = emitter.schedule;
    plan_range(state.from, {state.to}, state.born_by_from, state.born_by_to);
    if (state.to - state.from > 1) {
      const auto birth_step = [&](int index) {
        return step_holding(schedule.birth_of(first_id() + index, end_of(state.from) + 1, end_of(state.to)).time);
      };
      if (range.births > 0) {
        range.end.step = birth_step(range.first_birth + range.births - 1);
        if (header.used == 0) range.from = birth_step(range.first_birth) - 1;
      } else if (state.to - state.from > 8) {
        range.end.step = state.from + 1;
      }
    }
    if (range.births > 0 && header.used == 0) {
      const int64_t last_id = lesser(first_id() + kChunkSize, schedule.total) - 1;
      const bool surely_brief = last_id < state.born_by_to && range.end.step - range.from <= Life::kDelays;
      header.first_step = static_cast<uint32_t>(range.from + 1);
      header.has_wide_births = !surely_brief && schedule.born_by(end_of(range.from + Life::kDelays)) <= last_id;
    }
    complete_range();
  }
};

/// A pass over a dense pool is one range: its whole steps, or else a partial one.
class DenseSchedule : public ChunkSchedule {
 public:
  static constexpr bool kIsDense = true;
  static constexpr int kColumnsRead = kDenseColumns;

  SPINDRIFT_PORTABLE DenseSchedule(const Emitter& source, EmitterState& clock, ChunkHeader stored, int chunk)
      : ChunkSchedule(source, clock, stored) {
    batch = emitter.first_batch + chunk;
    const bool is_partial = state.shown_ticks > 0;
    SPINDRIFT_ASSERT(!is_partial || state.from == state.to);
    range.from = emitter.is_only_shown ? state.to : state.from;
    range.end.step = state.to;
    if (is_partial) range.end = shown_moment();
    if (range.end.step > range.from && header.used <= emitter.pool.most_to_refill) claim_births(chunk, is_partial);
    complete_range();
  }

  SPINDRIFT_PORTABLE void finish_range(Tally tally) {
    if (range.stores && tally.kept != header.used) deferred_add(state.stored, tally.kept - header.used);
    if (tally.born > 0 && !state.is_replay)
      deferred_add(range.stores ? state.totals.born : state.previewed, tally.born);
    record(tally);
    range.slots = -1;
  }

  uint64_t first_birth = 0;  // an id, or for a sub-emitter a place among the queue's children

 private:
  /// Births go only to the first chunks, as many as are sure to hold them, so the rest empty when the population falls.
  SPINDRIFT_PORTABLE void claim_births(int chunk, bool is_partial) {
    const int64_t first_id = is_partial ? state.born_by_to : state.born_by_from;
    const uint64_t births = emitter.source != nullptr
                                ? emitter.source->births()
                                : (is_partial ? state.born_by_shown : state.born_by_to) - first_id;
    if (births == 0) return;
    const int64_t open_chunks = emitter.pool.chunks_for(state.stored_before + births);
    SPINDRIFT_ASSERT(open_chunks <= emitter.pool.size);
    if (chunk >= open_chunks) return;
    const uint64_t free_slots = kChunkSize - header.used;
    const uint64_t claimed = lesser(atomic_add(state.claimed, free_slots), births);
    range.births = static_cast<int>(lesser(births - claimed, free_slots));
    first_birth = claimed + (emitter.source != nullptr ? 0 : first_id);
  }
};

}  // namespace spindrift::kernels
