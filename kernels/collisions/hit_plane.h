#pragma once

#include "kernels/collisions/respond.h"

namespace spindrift::kernels {

/// The collision stage for a single static plane. It can be hit only once a step, so there is no search for the first
/// hit.
template <bool Events>
struct HitPlane {
  const Collider& collider;
  CollisionStep step;

  SPINDRIFT_PORTABLE void operator()(auto& packet) const {
    const HalfSpace plane = collider.shape.as<HalfSpace>();
    const auto struck =
        map([plane](const auto& particle, auto time) { return plane.is_near({}, particle.position) & (time > 0); },
            packet.particles, packet.seconds);
    if (!any(struck)) return;
    const Bounce bounce{{collider.surface.bounce, collider.surface.friction, collider.surface.kills},
                        {},
                        collider.extent,
                        step.step_seconds,
                        false};
    if constexpr (Events) {
      if (step.events != nullptr &&
          (bounce.surface.kills || step.events->wants_collisions() || step.events->wants_trails)) {
        return for_colliding(struck, packet, [&](auto& lanes) {
          respond<true>(step, bounce, lanes.flies(), plane.sweep(lanes.flight.from, lanes.particle.position), lanes);
          finish_trails(step, lanes);
        });
      }
    }
    if (bounce.surface.kills)
      return each([](auto dies, auto& life, auto& time) { kill(dies, life, time); }, struck, packet.lives,
                  packet.seconds);
    where(
        struck,
        [&](auto flag, auto& particle, const auto& start, auto time) {
          auto bounced = particle;
          auto flight = flight_from(start, particle, time);
          bounce(bounced, flight, plane.sweep(start.position, particle.position));
          particle = choose(flag, bounced, particle);
        },
        packet.particles, std::as_const(packet.starts), std::as_const(packet.seconds));
  }
};

}  // namespace spindrift::kernels
