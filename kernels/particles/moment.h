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
};

/// The end of a step, or a time short of it.
struct Moment {
  Step step;
  int32_t short_ticks = 0;

  SPINDRIFT_PORTABLE Tick tick() const { return end_of(step) - short_ticks; }
  SPINDRIFT_PORTABLE float short_steps() const { return static_cast<float>(short_ticks) * kStepsPerTick; }
  SPINDRIFT_PORTABLE bool is_whole() const { return short_ticks == 0; }

  SPINDRIFT_PORTABLE bool outlived_by(const Life& life) const { return life.left_after(step) > -short_steps(); }
  /// How long before the end of the step the particle stops, at this moment or at its death. In steps.
  SPINDRIFT_PORTABLE float idle_steps(const Life& life) const { return greater(short_steps(), -life.left_after(step)); }
  /// How much of the step, up to this moment, the particle is alive for.
  SPINDRIFT_PORTABLE float share_lived(const Life& life) const {
    const float age = static_cast<float>(life.steps_until(step)) + life.lead();
    return greater(lesser(age, 1.0F) - idle_steps(life), 0.0F);
  }
};

}  // namespace spindrift::kernels
