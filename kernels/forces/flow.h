// Gravity, drag and wind together, solved exactly: dv/dt = pull - drag * v.
#pragma once

#include "kernels/storage/particle.h"

namespace spindrift::kernels {

/// The exact change of position and velocity over a fixed time, as coefficients that suit any particle.
struct FlowStep {
  float velocity_kept;
  float reach;  // the distance covered for each unit of starting velocity
  vec3 velocity_gained;
  vec3 distance_gained;

  SPINDRIFT_PORTABLE void move(Particle& particle) const {
    particle.position += mul_add(particle.velocity, reach, distance_gained);
    particle.velocity = mul_add(particle.velocity, velocity_kept, velocity_gained);
  }
};

struct Flow {
  vec3 pull{};     // gravity + drag * wind, m/s²
  float drag = 0;  // 1/s

  SPINDRIFT_PORTABLE FlowStep over(float seconds) const {
    // With z = drag * seconds, first = (1 - e^-z) / z and second = (1 - first) / z. Both lose precision to cancellation
    // for small z, so a Taylor series is used there.
    const float z = drag * seconds;
    float second = polynomial(-z, 1 / 2.0F, 1 / 6.0F, 1 / 24.0F, 1 / 120.0F, 1 / 720.0F, 1 / 5040.0F, 1 / 40320.0F);
    float first = mul_add(-z, second, 1);
    float kept = mul_add(-z, first, 1);
    if (z > 0.5F) {
      const float inverse = 1 / z;
      kept = decay(z);
      first = (1 - kept) * inverse;
      second = (1 - first) * inverse;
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
