// Gravity, drag and wind together, solved exactly: dv/dt = pull - drag * v.
#pragma once

#include "kernels/storage/particle.h"

namespace spindrift::kernels {

/// The exact change of position and velocity over a fixed time, as coefficients that suit any particle.
template <class Real>
struct FlowStepOf {
  Real velocity_kept;
  Real reach;  // the distance covered for each unit of starting velocity
  Vec3<Real> velocity_gained;
  Vec3<Real> distance_gained;

  SPINDRIFT_PORTABLE void move(auto& particle) const {
    particle.position += mul_add(particle.velocity, reach, distance_gained);
    particle.velocity = mul_add(particle.velocity, velocity_kept, velocity_gained);
  }
};
using FlowStep = FlowStepOf<float>;

struct Flow {
  vec3 pull{};     // gravity + drag * wind, m/s²
  float drag = 0;  // 1/s

  template <class Real>
  SPINDRIFT_PORTABLE FlowStepOf<Real> over(Real seconds) const {
    // With z = drag * seconds, first = (1 - e^-z) / z and second = (1 - first) / z. Both lose precision to cancellation
    // for small z, so a Taylor series is used there.
    const Real z = drag * seconds;
    Real second = polynomial(-z, 1 / 2.0F, 1 / 6.0F, 1 / 24.0F, 1 / 120.0F, 1 / 720.0F, 1 / 5040.0F, 1 / 40320.0F);
    Real first = mul_add(-z, second, 1);
    Real kept = mul_add(-z, first, 1);
    if (const Bool<Real> is_large = z > 0.5F; any(is_large)) {
      const Real inverse = 1 / z;
      kept = choose(is_large, decay(z), kept);
      first = choose(is_large, (1 - kept) * inverse, first);
      second = choose(is_large, (1 - first) * inverse, second);
    }
    return {kept, first * seconds, pull * (first * seconds), pull * (second * seconds * seconds)};
  }
};

/// The flow in one step.
struct alignas(16) StepFlow {
  FlowStep half_step;
  Flow flow;

  SPINDRIFT_PORTABLE static StepFlow of(const Flow& flow, float step_seconds) {
    return {flow.over(0.5F * step_seconds), flow};
  }
};

}  // namespace spindrift::kernels
