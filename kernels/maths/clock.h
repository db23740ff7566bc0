// Time as an integer. Step n ends at tick n * 2^20, and holds the ticks after step n - 1 up to that one.
#pragma once

#include "kernels/maths/arithmetic.h"

namespace spindrift::kernels {

using Tick = int64_t;
using Step = int64_t;

constexpr int kTickBits = 20;
constexpr Tick kTicksPerStep = Tick{1} << kTickBits;
constexpr float kStepsPerTick = 1.0F / kTicksPerStep;
/// Later than any clock, with room to add to it.
constexpr Tick kNever = Tick{1} << 61;

SPINDRIFT_PORTABLE Tick end_of(Step step) { return step * kTicksPerStep; }
SPINDRIFT_PORTABLE Step step_holding(Tick tick) { return (tick + kTicksPerStep - 1) >> kTickBits; }

SPINDRIFT_PORTABLE Tick nearest_tick(double ticks) {
  constexpr auto kLimit = static_cast<double>(kNever);
  return static_cast<Tick>(rint(clamped(ticks, -kLimit, kLimit)));
}

}  // namespace spindrift::kernels
