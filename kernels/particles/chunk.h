// How particles are stored. Ids are dealt out in birth order, a run of kChunkSize to each chunk, and an
// emitter's chunks form a ring. All that is not stored here follows from the id and the age.
#pragma once

#include "kernels/maths/clock.h"

namespace spindrift::kernels {

constexpr int kChunkBits = 8;
constexpr int kChunkSize = 1 << kChunkBits;

/// One 32-bit word for each slot of a chunk.
using Plane = uint32_t[kChunkSize];

/// The slots of a chunk that are worked on together.
struct Tile {
  int first;
  int end;  // of the chunk's slots in use
  int survivors;
};

struct Particle {
  vec3 position;
  vec3 velocity;
};

/// A slot whose x is NaN holds no particle.
constexpr float kVacant = std::numeric_limits<float>::quiet_NaN();

SPINDRIFT_PORTABLE bool is_vacant(const Particle& particle) { return particle.position.x != particle.position.x; }
SPINDRIFT_PORTABLE bool is_finite(const Particle& particle) {
  return dot_add(particle.position, vec3(0), dot(particle.velocity, vec3(0))) == 0;
}

/// The place of an id among a chunk's, or the nearer end for one of another chunk.
SPINDRIFT_PORTABLE int index_in_chunk(int64_t id, int64_t chunk_number) {
  return static_cast<int>(clamped<int64_t>(id - chunk_number * kChunkSize, 0, kChunkSize));
}

/// Who a particle is and when it lives.
struct Life {
  static constexpr int kDelayShift = kChunkBits + kTickBits;
  /// A chunk whose births fall within this many steps keeps them in the tags alone.
  static constexpr uint32_t kDelays = 1U << (32 - kDelayShift);

  uint32_t tag;         // from the low bits up: index, lead, and steps since the chunk's first birth
  uint32_t birth_step;  // the low bits: only differences are used
  float lifetime;       // in steps; minus infinity once killed, and for a lane with no particle

  SPINDRIFT_PORTABLE static Life born(uint32_t index, Tick tick) {
    const Step step = step_holding(tick);
    return {index | static_cast<uint32_t>(end_of(step) - tick) << kChunkBits, static_cast<uint32_t>(step), 0};
  }

  /// The particle's place among its chunk's ids.
  SPINDRIFT_PORTABLE uint32_t index() const { return tag % kChunkSize; }
  /// The age at the end of the birth step.
  SPINDRIFT_PORTABLE int32_t lead_ticks() const { return static_cast<int32_t>((tag >> kChunkBits) % kTicksPerStep); }
  SPINDRIFT_PORTABLE float lead() const { return static_cast<float>(lead_ticks()) * kStepsPerTick; }
  SPINDRIFT_PORTABLE int32_t steps_until(Step step) const {
    return static_cast<int32_t>(static_cast<uint32_t>(step) - birth_step);
  }
  /// `near` is any step within 2^31 of the birth.
  SPINDRIFT_PORTABLE Tick birth(Step near) const { return end_of(near - steps_until(near)) - lead_ticks(); }
  /// The steps of life that are left at the end of `step`.
  SPINDRIFT_PORTABLE float left_after(Step step) const {
    return (lifetime - lead()) - static_cast<float>(steps_until(step));
  }
  SPINDRIFT_PORTABLE bool present() const { return lifetime > 0; }
};

struct alignas(128) Chunk {
  Plane particles[sizeof(Particle) / sizeof(uint32_t)];
  Plane tags[1];
  Plane birth_steps[1];  // touched only if the header says `drawn_out`

  SPINDRIFT_PORTABLE Particle particle_at(int slot) const {
    return from_words<Particle>([&](int word) { return particles[word][slot]; });
  }
};
constexpr int kPlanesAlwaysRead = offsetof(Chunk, birth_steps) / sizeof(Plane);
static_assert(sizeof(Chunk) == size_t{32} * kChunkSize);

struct alignas(8) ChunkHeader {
  int64_t number;       // the first id, divided by kChunkSize
  uint32_t first_step;  // of the first birth
  uint16_t used;        // slots, from the front
  uint16_t shown;       // particles alive at the time last shown, which may be between steps
  uint16_t rewritten;   // slots whose identity the last leg had to store, for counting bytes
  uint16_t emitter;
  bool drawn_out;  // the births span more than Life::kDelays steps

  SPINDRIFT_PORTABLE uint32_t birth_step_in(uint32_t tag) const { return first_step + (tag >> Life::kDelayShift); }
  /// With no lifetime, which is not stored.
  SPINDRIFT_PORTABLE Life life_at(const Chunk& chunk, int slot) const {
    const uint32_t tag = chunk.tags[0][slot];
    return {tag, drawn_out ? chunk.birth_steps[0][slot] : birth_step_in(tag), 0};
  }
};

}  // namespace spindrift::kernels
