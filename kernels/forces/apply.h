// The loop over forces is outside the loop over lanes. So the list is chosen at run time, and each inner loop has one
// law in it.
#pragma once

#include "kernels/forces/force_list.h"
#include "kernels/forces/forces.h"
#include "kernels/storage/packet.h"

namespace spindrift::kernels {

template <class Law, class Lanes>
SPINDRIFT_PORTABLE void kick_everywhere(const Law law, Packet<Lanes>& packet) {
  if constexpr (kLocates<Law>) {
    typename Lanes::template Of<decltype(law.locate(Particle{}))> places;
    each_of_first(
        packet.used, [law](auto& place, const auto& particle) { place = law.locate(particle); }, places,
        packet.particles);
    each_of_first(packet.used, [law](auto&... lane) { law.kick(lane...); }, packet.particles, packet.seconds, places);
  } else {
    each_of_first(packet.used, [law](auto&... lane) { law.kick(lane...); }, packet.particles, packet.seconds);
  }
}

/// The stage that applies the forces, each for the time that a lane is alive in the step.
struct ApplyForces {
  ForceList kicks;

  template <class Lanes>
  SPINDRIFT_PORTABLE void operator()(Packet<Lanes>& packet) const {
    // A GPU's thread has one particle, whose distance is as quick to test as a box.
    const bool tests_bounds = Lanes::kRunsInOrder && kicks.tests_bounds;
    const Box reach = tests_bounds ? bounds_of(packet.seconds, packet.particles) : Box{};
    int next = 0;
    Force::Laws::for_each_kind([&]<class Law>(int kind) {
      for (const int end = kicks.kind_ends[kind]; next < end; ++next) {
        const Force& force = kicks[next];
        if (!tests_bounds || !force.falloff.confines() || reach.meets(force.falloff.bounds())) kick<Law>(force, packet);
      }
    });
  }

  template <class Law, class Lanes>
  SPINDRIFT_PORTABLE static void kick(const Force& force, Packet<Lanes>& packet) {
    const Law law = force.law.as<Law>();
    // A GPU's kernel is kept small, with one copy of each law.
    if (!Lanes::kInlinesStages && !force.falloff.confines()) return kick_everywhere(law, packet);
    each_of_first(
        packet.used,
        [law, falloff = force.falloff](auto& particle, auto time) {
          if (falloff.confines()) time *= falloff.weight(particle.position);
          if (falloff.confines() && !any(time > 0)) return;
          auto kicked = particle;
          if constexpr (kLocates<Law>) {
            law.kick(kicked, time, law.locate(kicked));
          } else {
            law.kick(kicked, time);
          }
          // Lanes out of reach keep their bits, as they would have if all were.
          if (falloff.confines()) kicked.velocity = choose(time > 0, kicked.velocity, particle.velocity);
          particle.velocity = kicked.velocity;
        },
        packet.particles, packet.seconds);
  }
};

}  // namespace spindrift::kernels
