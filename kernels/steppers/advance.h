// The kernels that run the fused pass over chunks, and the shape that each takes on a GPU.
#pragma once

#include "kernels/steppers/chunk_pass.h"

namespace spindrift::kernels {

/// The caller must already have called `Lanes::request` for the chunk's first packet.
template <class Lanes, class Schedule, class Uses>
SPINDRIFT_PORTABLE void advance_chunk(const Emitter& emitter, EmitterState& state, const CommonPlan* plan, int chunk,
                                      const ChunkHeader& header, Column* columns, const auto& output) {
  Lanes::with_shared([&] { return Schedule(emitter, state, header, chunk); },
                     [&](Schedule& schedule) {
                       using Output = std::remove_cvref_t<decltype(output)>;
                       ChunkPass<Lanes, Schedule, Uses, Output>(emitter, plan, columns, schedule, output).run();
                       if (Lanes::leads()) emitter.pool.headers[chunk] = schedule.header;
                     });
}

struct ChunkRef {
  int emitter;
  int chunk;
};

/// The pass over any number of emitters. An item is one chunk.
template <class Schedule, class Uses, class Output>
struct Advance {
  // For each thread of a GPU. With two lanes, the code that a packet runs outgrows the instruction cache.
  static constexpr int kLanes = 1;
  static constexpr int kRegisters = Uses::kHas.meshes ? 128 : 96;

  const Emitter* emitters;
  EmitterState* states;
  const ChunkRef* list;  // or null, for the chunks of one emitter from `first` on
  ChunkRef first;
  Output output;

  template <class Lanes>
  SPINDRIFT_PORTABLE void operator()(Lanes /*lanes*/, int item) const {
    const ChunkRef at = list != nullptr ? list[item] : ChunkRef{first.emitter, first.chunk + item};
    const Emitter& emitter = emitters[at.emitter];
    const ChunkView chunk = emitter.pool[at.chunk];
    const ChunkHeader header = chunk.header;
    Lanes::template request<Schedule::kColumnsRead>(chunk.columns, 0, header.used);
    advance_chunk<Lanes, Schedule, Uses>(emitter, states[at.emitter], nullptr, at.chunk, header, chunk.columns, output);
  }
};

/// The pass over an emitter that has only common forces, and a launch to itself.
template <class Schedule, class Uses, class Output>
struct AdvanceAlone {
  static constexpr int kLanes = Uses::kHas.any_colliders ? 1 : 2;
  // A frame is memory-bound, so register spills cost more than higher occupancy gains.
  static constexpr int kRegisters =
      Uses::kHas.events || (kLanes == 2 && !std::is_same_v<Output, WriteNothing>) ? 128 : 96;

  EmitterState* state;
  Output output;
  Emitter emitter;
  CommonPlan plan;
  int first_item;  // of a launch over part of the pool, which only an emitter with events has

  template <class Lanes>
  SPINDRIFT_PORTABLE void operator()(Lanes /*lanes*/, int item) const {
    const Pool& pool = emitter.pool;
    if constexpr (Uses::kHas.events) item += first_item;
    int chunk = item;
    Column* columns = nullptr;
    if constexpr (Schedule::kIsDense) {
      columns = pool.chunks[chunk];
      Lanes::template request<Schedule::kColumnsRead>(columns, 0, pool.headers[chunk].used);
    } else {
      // On a GPU the youngest go first. They have the most to do, and the launch then ends on the emptiest.
      const int newest = state->newest_chunk;
      const auto chunk_of = [&](int turn) {
        return Lanes::kRunsInOrder ? turn : newest - turn + (turn > newest ? pool.size : 0);
      };
      const auto columns_of = [&](int64_t index) {
        return pool.ring + index * (Uses::kHas.events ? pool.columns : kRingColumns);
      };
      chunk = chunk_of(item);
      columns = columns_of(chunk);
      // Occupancy is too low to hide two loads in a row, so request the data before reading the header.
      constexpr int kTurnsAhead = 512;
      Lanes::template request<Schedule::kColumnsRead>(columns, 0, kChunkSize);
      if (item + kTurnsAhead < pool.size) {
        const int later = chunk_of(item + kTurnsAhead);
        Lanes::template prefetch<Schedule::kColumnsRead>(columns_of(later), pool.headers + later);
      }
    }
    const ChunkHeader header = pool.headers[chunk];
    advance_chunk<Lanes, Schedule, Uses>(emitter, *state, &plan, chunk, header, columns, output);
  }
};

}  // namespace spindrift::kernels
