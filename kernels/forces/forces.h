// The forces. Each has `kick`, which changes a velocity by what the force does in a given time. The rest is optional:
// - `join` folds the force into the exact flow.
// - `prepare` readies it for a step.
// - `locate` is the first half of a long `kick`, which is given its result. A CPU runs two short loops faster.
// - `kIsCommon` lets one force of its kind into the fastest pass, at the cost of some of that kernel's code.
#pragma once

#include "kernels/forces/flow.h"
#include "kernels/geometry/box.h"
#include "kernels/maths/noise.h"
#include "kernels/maths/one_of.h"
#include "kernels/maths/track.h"

namespace spindrift::kernels {

struct Gravity {
  vec3 acceleration;

  SPINDRIFT_PORTABLE void join(Flow& flow) const { flow.pull += acceleration; }
  template <class Real>
  SPINDRIFT_PORTABLE void kick(ParticleOf<Real>& particle, Real seconds) const {
    particle.velocity = mul_add(acceleration, seconds, particle.velocity);
  }
};

/// Brings the velocity towards the wind's.
struct Drag {
  vec3 wind;
  float strength;  // 1/s

  SPINDRIFT_PORTABLE void join(Flow& flow) const {
    flow.pull += wind * strength;
    flow.drag += strength;
  }
  template <class Real>
  SPINDRIFT_PORTABLE void kick(ParticleOf<Real>& particle, Real seconds) const {
    particle.velocity = mul_add(wind - particle.velocity, 1 - decay(strength * seconds), particle.velocity);
  }
};

/// Pulls towards a point. The softening keeps the pull finite at the centre.
struct Attractor {
  static constexpr bool kIsCommon = true;

  vec3 position;
  float strength;           // m³/s²
  float softening_squared;  // m², above zero

  template <class Real>
  SPINDRIFT_PORTABLE void kick(ParticleOf<Real>& particle, Real seconds) const {
    const Vec3<Real> offset = position - particle.position;
    const Real nearness = inverse_sqrt(dot_add(offset, offset, softening_squared));
    particle.velocity = mul_add(offset, (strength * seconds * nearness) * (nearness * nearness), particle.velocity);
  }
};

/// Pushes round an axis, anticlockwise as seen from its tip, and pulls towards it. Both fade in the core.
struct Vortex {
  static constexpr bool kIsCommon = true;

  vec3 position;
  vec3 axis;           // unit
  float strength;      // m/s²
  float pull;          // m/s²
  float core_squared;  // m², above zero

  template <class Real>
  SPINDRIFT_PORTABLE void kick(ParticleOf<Real>& particle, Real seconds) const {
    const Vec3<Real> around = cross(axis, particle.position - position);
    const Vec3<Real> push = mul_add(cross(axis, around), pull, around * strength);
    particle.velocity = mul_add(push, seconds * inverse_sqrt(dot_add(around, around, core_squared)), particle.velocity);
  }
};

/// One octave of turbulence.
struct Noise {
  float strength;   // m/s²
  float share;      // of the strength, for this octave
  float frequency;  // eddies a metre
  float speed;      // renewals a second
  uint32_t seed;
  uvec3 phase;

  SPINDRIFT_PORTABLE void prepare(double time) {
    // The three periods have no common multiple, so the field never repeats.
    const auto wrapped = [&](double pace) { return static_cast<int64_t>(fraction_of(time * speed * pace) * 0x1p32); };
    phase = uvec3(wrapped(0.25), wrapped(0.2058171027), wrapped(0.3090169944));
  }
  template <class Real>
  SPINDRIFT_PORTABLE Simplex<Real> locate(const ParticleOf<Real>& particle) const {
    return simplex_at(particle.position * frequency, seed);
  }
  template <class Real>
  SPINDRIFT_PORTABLE void kick(ParticleOf<Real>& particle, Real seconds, const Simplex<Real>& place) const {
    particle.velocity = mul_add(curl_noise(place, phase), strength * share * seconds, particle.velocity);
  }
};

/// Caps the speed. It acts at the end of a step as well as in the middle, so that no output exceeds it.
struct SpeedLimit {
  float speed;

  template <class Real>
  SPINDRIFT_PORTABLE void kick(ParticleOf<Real>& particle, Real seconds) const {
    const Real kept = speed * inverse_sqrt(dot_add(particle.velocity, particle.velocity, kTiny));
    particle.velocity *= choose(seconds > 0, lesser(kept, 1.0F), 1);
  }
};

/// Confines a force to a ball: full strength within the inner radius, easing to zero at `radius`.
struct Falloff {
  vec3 position;
  float radius;         // 0 for a force that acts everywhere
  float inverse_width;  // 1 / (radius - inner)

  SPINDRIFT_PORTABLE bool confines() const { return radius > 0; }
  SPINDRIFT_PORTABLE Box bounds() const { return Box::at(position).grown(radius).with_rounding(); }
  template <class Real>
  SPINDRIFT_PORTABLE Real weight(const Vec3<Real>& point) const {
    const Real depth = saturate((radius - length(point - position)) * inverse_width);
    return depth * depth * mul_add(depth, -2, 3);
  }
};

struct alignas(16) Force {
  /// In the order that they are applied. The speed limit must come last.
  using Laws = OneOf<Attractor, Vortex, Noise, Gravity, Drag, SpeedLimit>;

  Laws law;
  Falloff falloff{};
};

template <class Law>
constexpr bool kLocates = requires(Law law) { law.locate(Particle{}); };
template <class Law>
constexpr bool kJoinsFlow = requires(Law law, Flow flow) { law.join(flow); };

/// Writes a track's value into the force that it animates.
struct Binding {
  Track track;
  int offset;  // bytes
  int components;
};

/// A force as the scene describes it.
struct ForceSource {
  Force force;
  Span<const Binding> bindings;

  SPINDRIFT_PORTABLE Force at(double time) const {
    Force now = force;
    for (const Binding& binding : bindings) {
      const vec3 value = binding.track.at(time).value;
      memcpy(reinterpret_cast<char*>(&now) + binding.offset, &value, binding.components * sizeof(float));
    }
    now.law.visit([&](auto& law) {
      if constexpr (requires { law.prepare(time); }) law.prepare(time);
    });
    return now;
  }
};

/// Folds the force into `flow` if it can, and returns whether it did. Any other force must be applied as a kick.
SPINDRIFT_PORTABLE bool join(const Force& force, Flow& flow) {
  bool joins = false;
  force.law.visit([&]<class Law>(const Law& law) {
    if constexpr (kJoinsFlow<Law>) {
      joins = !force.falloff.confines();
      if (joins) law.join(flow);
    }
  });
  return joins;
}

}  // namespace spindrift::kernels
