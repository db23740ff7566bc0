// Where a tile of particles stands: its chunk, and the step in hand.
#pragma once

#include "kernels/particles/program.h"

namespace spindrift::kernels {

struct Site {
  const Emitter& emitter;
  Progress& progress;
  int64_t chunk_number;
  int place;  // in the ring
  Dice dice;
  /// Always null outside Features::family, so that the other passes lose the code for it.
  const Paint* paint = nullptr;

  /// The slot of a particle's id in the ring.
  SPINDRIFT_PORTABLE int64_t slot_of(const auto& life) const {
    if constexpr (requires { life.slot; }) {
      return life.slot;
    } else {
      return int64_t{place} * kChunkSize + life.index();
    }
  }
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
