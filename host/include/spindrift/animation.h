#pragma once

#include "spindrift/values.h"

namespace spindrift {

/// An animated value at a time in seconds, exactly as the kernels find it.
float value_at(const Animated<float>& animated, double time);
vec3 value_at(const Animated<vec3>& animated, double time);
/// The largest value that it takes at any time.
float largest_of(const Animated<float>& animated);

}  // namespace spindrift
