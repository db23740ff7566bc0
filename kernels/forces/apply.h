// The loop over forces is outside the loop over lanes. So the list is chosen at run time, and each inner loop is still
// free of branches.
#pragma once

#include "kernels/forces/forces.h"
#include "kernels/maths/step_list.h"

namespace spindrift::kernels {

/// The stage that applies the forces, each for the time that a lane is alive in the step.
struct ApplyForces {
  StepList<Force> kicks;  // in order of kind
  const int* kind_ends;

  SPINDRIFT_PORTABLE void operator()(auto& packet) const {
    int next = 0;
    Force::Laws::for_each_kind([&]<class Law>(int kind) {
      for (const int end = kind_ends[kind]; next < end; ++next) kick<Law>(kicks[next], packet);
    });
  }

  template <class Law>
  SPINDRIFT_PORTABLE static void kick(const Force& force, auto& packet) {
    each(
        [law = force.law.as<Law>(), falloff = force.falloff](Particle& particle, float time) {
          law.kick(particle, falloff.confines() ? time * falloff.weight(particle.position) : time);
        },
        packet.particles, packet.seconds);
  }
};

}  // namespace spindrift::kernels
