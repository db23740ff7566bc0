// The loop over forces is outside the loop over lanes. So the list is chosen at run time, and each inner loop has one
// law in it.
#pragma once

#include "kernels/forces/force_list.h"
#include "kernels/forces/forces.h"
#include "kernels/storage/packet.h"

namespace spindrift::kernels {

/// The stage that applies the forces, each for the time that a lane is alive in the step.
struct ApplyForces {
  ForceList kicks;

  template <class Lanes>
  SPINDRIFT_PORTABLE void operator()(Packet<Lanes>& packet) const {
    // A GPU's thread has one particle, whose distance is as quick to test as a box.
    const bool tests_bounds = Lanes::kRunsInOrder && kicks.tests_bounds;
    const Box reach = tests_bounds ? bounds_of(packet.particles) : Box{};
    int next = 0;
    Force::Laws::for_each_kind([&]<class Law>(int kind) {
      for (const int end = kicks.kind_ends[kind]; next < end; ++next) {
        const Force& force = kicks[next];
        if (!tests_bounds || !force.falloff.confines() || reach.meets(force.falloff.bounds())) kick<Law>(force, packet);
      }
    });
  }

  template <class Law>
  SPINDRIFT_PORTABLE static void kick(const Force& force, auto& packet) {
    each(
        [law = force.law.as<Law>(), falloff = force.falloff](auto& particle, auto time) {
          if (falloff.confines()) time *= falloff.weight(particle.position);
          if (falloff.confines() && !any(time > 0)) return;
          auto kicked = particle;
          law.kick(kicked, time);
          // Lanes out of reach keep their bits, as they would have if all were.
          if (falloff.confines()) kicked.velocity = choose(time > 0, kicked.velocity, particle.velocity);
          particle.velocity = kicked.velocity;
        },
        packet.particles, packet.seconds);
  }
};

}  // namespace spindrift::kernels
