// The kernels that run the fused pass over chunks, and the shape that each takes on a GPU.
#pragma once

#include "kernels/particles/chunk_pass.h"

namespace spindrift::kernels {

/// The output of a pass that only moves time on.
struct WriteNothing {
  SPINDRIFT_PORTABLE static bool wanted() { return false; }
  template <class Lanes>
  SPINDRIFT_PORTABLE static void finish(const auto&... /*batch*/) {}
  template <class Lanes>
  SPINDRIFT_PORTABLE static void write(const auto&... /*tile*/) {}
};

/// What every pass works on.
template <class Output>
struct Rings {
  const Emitter* emitters;
  Progress* progresses;
  Chunk* chunks;
  ChunkHeader* headers;
  Output output;

  /// The chunk's first tile has been asked for.
  template <class Lanes, Features Uses>
  SPINDRIFT_PORTABLE void advance(int index, const ChunkHeader& header, const Emitter& emitter,
                                  const CommonPlan* plan) const {
    Lanes::with_shared(
        [&] {
          return Itinerary(emitter, progresses[header.emitter], header, index - emitter.first_chunk,
                           Uses == Features::family && emitter.has_contacts);
        },
        [&](Itinerary& way) {
          ChunkPass<Lanes, Uses, Output>(emitter, plan, chunks[index], way, output).run();
          if (Lanes::leads()) headers[index] = way.header;
        });
  }
};

/// The pass over any number of emitters. An item is one chunk, counted from `first_chunk`.
template <Features Uses, class Output>
struct Advance {
  // For each thread of a GPU. With two lanes, the code that a tile runs outgrows the instruction cache.
  static constexpr int kLanes = 1;
  static constexpr int kRegisters = Uses == Features::family ? 128 : 96;

  Rings<Output> rings;
  int first_chunk;

  template <class Lanes>
  SPINDRIFT_PORTABLE void operator()(Lanes /*lanes*/, int item) const {
    const int index = first_chunk + item;
    const ChunkHeader header = rings.headers[index];
    const Emitter& emitter = rings.emitters[header.emitter];
    // Grains are written to their slots behind the header's back, so any slot may hold one.
    Lanes::ask_for(rings.chunks[index], 0, Uses == Features::family && emitter.has_contacts ? kChunkSize : header.used);
    rings.template advance<Lanes, Uses>(index, header, emitter, nullptr);
  }
};

/// The pass over an emitter that launches alone.
template <Features Uses, class Output>
struct AdvanceAlone {
  static constexpr int kLanes = Uses == Features::common ? 2 : 1;
  // A frame is bound by memory, so a spill costs it more than extra warps gain.
  static constexpr int kRegisters = kLanes == 2 && !std::is_same_v<Output, WriteNothing> ? 128 : 96;

  Rings<Output> rings;
  int emitter_index;
  Emitter emitter;
  CommonPlan plan;

  template <class Lanes>
  SPINDRIFT_PORTABLE void operator()(Lanes /*lanes*/, int item) const {
    // On a GPU the youngest go first. They have the most to do, and the launch then ends on the emptiest.
    const int newest = rings.progresses[emitter_index].newest_place;
    const auto index_of = [&](int turn) {
      return emitter.first_chunk + (Lanes::kRunsInOrder ? turn : newest - turn + (turn > newest ? emitter.ring : 0));
    };
    const int index = index_of(item);
    // With so few warps, none can afford to wait for memory twice in a row.
    constexpr int kTurnsAhead = 512;
    Lanes::ask_for(rings.chunks[index], 0, kChunkSize);
    if (item + kTurnsAhead < emitter.ring) {
      const int later = index_of(item + kTurnsAhead);
      Lanes::warm(rings.headers[later], rings.chunks[later]);
    }
    const ChunkHeader header = rings.headers[index];
    rings.template advance<Lanes, Uses>(index, header, emitter, &plan);
  }
};

}  // namespace spindrift::kernels
