#include "host/forces/forces.h"

#include <algorithm>

#include "host/scene/keys.h"
#include "host/scene/tracks.h"

namespace spindrift {
namespace {

/// Keeps the pull finite at the very centre, with no softening.
constexpr float kLeastSquaredRadius = 1e-12F;

class ForceLowering {
 public:
  ForceLowering(Arena& arena, const Force& source, uint64_t key) : arena_(arena), source_(source), key_(key) {}

  std::vector<LoweredForce> run() {
    std::visit([this](const auto& kind) { lower(kind); }, source_.kind);
    return result_;
  }

 private:
  void lower(const Gravity& gravity) {
    bind(force_.law.hold(kernels::Gravity{}).acceleration, gravity.acceleration);
    emit();
  }

  void lower(const Drag& drag) {
    auto& law = force_.law.hold(kernels::Drag{});
    bind(law.strength, drag.strength);
    bind(law.wind, drag.wind);
    emit();
  }

  void lower(const Attractor& attractor) {
    auto& law = force_.law.hold(kernels::Attractor{});
    law.softening_squared = std::max(attractor.softening * attractor.softening, kLeastSquaredRadius);
    bind(law.position, attractor.position);
    bind(law.strength, attractor.strength);
    emit(attractor.position);
  }

  void lower(const Vortex& vortex) {
    auto& law = force_.law.hold(kernels::Vortex{});
    law.axis = unit(vortex.axis);
    law.core_squared = std::max(vortex.core * vortex.core, kLeastSquaredRadius);
    bind(law.position, vortex.position);
    bind(law.strength, vortex.strength);
    bind(law.pull, vortex.pull);
    emit(vortex.position);
  }

  void lower(const Noise& noise) {
    for (int octave = 0; octave < noise.octaves; ++octave) {
      const auto finer = static_cast<float>(1 << octave);
      const auto seed = static_cast<uint32_t>(kernels::combine(key_, octave));
      auto& law = force_.law.hold(kernels::Noise{0, 1 / finer, finer / noise.scale, noise.speed, seed, {}});
      bind(law.strength, noise.strength);
      emit();
      result_.back().is_animated |= noise.speed > 0;
    }
  }

  void lower(const SpeedLimit& limit) {
    bind(force_.law.hold(kernels::SpeedLimit{}).speed, limit.speed);
    emit();
  }

  /// Sets a member of the force being built, and if the value is animated, binds it to be updated at every step.
  template <class T>
  void bind(auto& member, const Animated<T>& animated) {
    member = animated.value;
    if (animated.keys.empty()) return;
    const auto offset = reinterpret_cast<char*>(&member) - reinterpret_cast<char*>(&force_);
    bindings_.push_back({lower_track(arena_, animated), static_cast<int>(offset), std::is_same_v<T, vec3> ? 3 : 1});
  }

  void emit(const Animated<vec3>& centre = {}) {
    if (const auto& falloff = source_.falloff) {
      force_.falloff.radius = falloff->radius;
      force_.falloff.inverse_width = 1 / std::max(falloff->radius - falloff->inner_radius, kernels::kTiny);
      bind(force_.falloff.position, falloff->position.value_or(centre));
    }
    result_.push_back({{force_, arena_.upload(bindings_)}, !bindings_.empty()});
    bindings_.clear();
  }

  Arena& arena_;
  const Force& source_;
  uint64_t key_;
  kernels::Force force_;
  std::vector<kernels::Binding> bindings_;
  std::vector<LoweredForce> result_;
};

}  // namespace

std::vector<LoweredForce> lower_force(Arena& arena, const Force& force, int64_t seed) {
  return ForceLowering(arena, force, hash_text(seed, name_of(force))).run();
}

}  // namespace spindrift
