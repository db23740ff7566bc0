// Time as an integer. Step n ends at tick n * 2^20, and holds the ticks after step n - 1 up to that one.
#pragma once

#include "kernels/maths/arithmetic.h"

namespace spindrift::kernels {

using Tick = int64_t;
using Step = int64_t;

constexpr int kTickBits = 20;
constexpr Tick kTicksPerStep = Tick{1} << kTickBits;
constexpr float kStepsPerTick = 1.0F / kTicksPerStep;
/// The end of the clock: 36 years, at 60 steps a second.
constexpr Step kMaxSteps = Step{1} << 36;
/// The most steps in one launch. It bounds the tables of animated values, and the wait for a Ctrl-C.
constexpr int kMaxPassSteps = 128;
/// Later than any real time, yet small enough to add to without overflow.
constexpr Tick kNever = Tick{1} << 61;

SPINDRIFT_PORTABLE Tick end_of(Step step) { return step * kTicksPerStep; }
SPINDRIFT_PORTABLE Step step_holding(Tick tick) { return (tick + kTicksPerStep - 1) >> kTickBits; }

SPINDRIFT_PORTABLE double seconds_at(Tick tick, double steps_per_second) {
  return static_cast<double>(tick) / (steps_per_second * kTicksPerStep);
}

SPINDRIFT_PORTABLE Tick nearest_tick(double ticks) {
  constexpr auto kLimit = static_cast<double>(kNever);
  return static_cast<Tick>(rint(clamped(ticks, -kLimit, kLimit)));
}

}  // namespace spindrift::kernels
