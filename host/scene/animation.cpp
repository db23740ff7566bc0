#include "spindrift/animation.h"

#include "host/scene/tracks.h"

namespace spindrift {

float value_at(const Animated<float>& animated, double time) { return sample(animated, time).value.x; }
vec3 value_at(const Animated<vec3>& animated, double time) { return sample(animated, time).value; }

float largest_of(const Animated<float>& animated) {
  return animated.keys.empty() ? animated.value : std::ranges::max(animated.keys, {}, &CurveKey<float>::value).value;
}

}  // namespace spindrift
