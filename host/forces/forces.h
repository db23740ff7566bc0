#pragma once

#include "host/device/arena.h"
#include "kernels/forces/forces.h"
#include "spindrift/forces.h"

namespace spindrift {

struct LoweredForce {
  kernels::ForceSource source;
  bool is_animated;
};

/// Converts a force to the kernels' form. Noise gives one entry for each octave, and any other force gives one.
std::vector<LoweredForce> lower_force(Arena& arena, const Force& force, int64_t seed);

}  // namespace spindrift
