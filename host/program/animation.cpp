#include "spindrift/animation.h"

#include "host/program/lower.h"

namespace spindrift {
namespace {

template <class T>
vec3 sample(const Animated<T>& animated, double time) {
  const std::vector<kernels::Key> keys = keys_of(animated);
  return kernels::Track{vec3(animated.value), {keys.data(), static_cast<int>(keys.size())}, animated.loop}
      .at(time)
      .value;
}

}  // namespace

float value_at(const Animated<float>& animated, double time) { return sample(animated, time).x; }
vec3 value_at(const Animated<vec3>& animated, double time) { return sample(animated, time); }

}  // namespace spindrift
