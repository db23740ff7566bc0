#pragma once

#include "spindrift/scene.h"

namespace spindrift {

/// Holds every value to the limits of its declaration.
void check_limits(const Scene& scene);

/// The largest magnitude among the single-precision values that move particles.
double largest_physical_value(const Scene& scene);

/// "from 0 to 1", "above 0", or nothing if any number will do.
std::string describe(const Limits& limits);

}  // namespace spindrift
