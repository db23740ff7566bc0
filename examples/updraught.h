// A force that Spindrift does not have, for custom_force.cpp on the CPU and custom_force.cu on a GPU.
#pragma once

#include <spindrift/spindrift.h>

/// Lifts the particles that are over a vent, and the young ones most.
struct Updraught {
  spindrift::ParticleView particles;
  float seconds;

  SPINDRIFT_HOST_DEVICE void operator()(int64_t slot) const {
    if (!particles.alive(slot)) return;
    const glm::vec3 position = particles.position(slot);
    if (position.x * position.x + position.z * position.z > 1) return;
    const float lift = 40 / (1 + particles.age(slot));
    particles.set_velocity(slot, particles.velocity(slot) + glm::vec3(0, lift * seconds, 0));
  }
};

/// The fountain alone throws none this high.
struct IsAloft {
  spindrift::ParticleView particles;

  SPINDRIFT_HOST_DEVICE bool operator()(int64_t slot) const {
    return particles.alive(slot) && particles.position(slot).y > 5;
  }
};
