// Gravity, drag and wind together, solved exactly: dv/dt = pull - drag * v.
#pragma once

#include "kernels/particles/chunk.h"

namespace spindrift::kernels {

/// What a given time in the flow does to any particle.
struct Drift {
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

  SPINDRIFT_PORTABLE Drift over(float seconds) const {
    // With z = drag * seconds, first = (1 - e^-z) / z and second = (1 - first) / z. Those forms cancel
    // for a small z, where the series is used.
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

}  // namespace spindrift::kernels
