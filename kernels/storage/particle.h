// What every particle has. Its lifetime, size, colour and frame are not stored: they follow from its id and age.
#pragma once

#include "kernels/device/columns.h"
#include "kernels/maths/clock.h"

namespace spindrift::kernels {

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

/// Ids are dealt out in order of birth, and kChunkSize in a row are a block. In halves, which vectorise beside other
/// words.
struct IdBlock {
  uint32_t low;
  uint32_t high;

  SPINDRIFT_PORTABLE static IdBlock of(uint64_t id) {
    return {static_cast<uint32_t>(id >> kChunkBits), static_cast<uint32_t>(id >> (32 + kChunkBits))};
  }
  SPINDRIFT_PORTABLE uint64_t id_at(uint32_t index) const { return (uint64_t{high} << 32 | low) << kChunkBits | index; }
};

/// A particle's index in its block of ids, its birth time and its lifetime.
struct Life {
  static constexpr int kDelayShift = kChunkBits + kTickBits;
  /// If a chunk's births span at most this many steps, the tag holds the birth step and that column is not used.
  static constexpr uint32_t kDelays = 1U << (32 - kDelayShift);

  uint32_t tag;         // from the low bits up: index, lead, and steps since the chunk's first birth
  uint32_t birth_step;  // the low bits: only differences are used
  float lifetime;       // in steps; minus infinity once killed, and for a lane with no particle

  SPINDRIFT_PORTABLE static Life born(uint32_t index, Tick tick) {
    const Step step = step_holding(tick);
    return {index | static_cast<uint32_t>(end_of(step) - tick) << kChunkBits, static_cast<uint32_t>(step), 0};
  }

  /// The particle's place in its block of ids.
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

/// The end of a step, or a time short of it.
struct Moment {
  Step step;
  int32_t short_ticks = 0;
  /// For the end of a substep, how far into the step that began.
  int32_t substep_start = -1;

  SPINDRIFT_PORTABLE Tick tick() const { return end_of(step) - short_ticks; }
  SPINDRIFT_PORTABLE float short_steps() const { return static_cast<float>(short_ticks) * kStepsPerTick; }
  SPINDRIFT_PORTABLE bool is_whole() const { return short_ticks == 0; }
  /// A partial step is only shown, and what happens in it must not be counted.
  SPINDRIFT_PORTABLE bool counts() const { return is_whole() || substep_start >= 0; }
  SPINDRIFT_PORTABLE bool outlived_by(const Life& life) const { return life.left_after(step) > -short_steps(); }

  /// How long before the end of the step the particle stops, at this moment or at its death. In steps.
  SPINDRIFT_PORTABLE float idle_steps(const Life& life) const { return greater(short_steps(), -life.left_after(step)); }

  /// How much of the step, up to this moment, the particle is alive for.
  SPINDRIFT_PORTABLE float share_lived(const Life& life, float at_most = 1) const {
    const float age = static_cast<float>(life.steps_until(step)) + life.lead();
    return greater(lesser(age, at_most) - idle_steps(life), 0.0F);
  }
  SPINDRIFT_PORTABLE float share_of_substep_lived(const Life& life) const {
    return share_lived(life, 1 - static_cast<float>(substep_start) * kStepsPerTick);
  }
};

}  // namespace spindrift::kernels
