// What follows once particles are known to have hit a collider: a bounce or a death, and its events.
#pragma once

#include "kernels/collisions/event_writer.h"

namespace spindrift::kernels {

/// What the collisions of one step share.
struct CollisionStep {
  Moment moment;
  float step_seconds;
  const EventOutputs* events;  // null if no sub-emitter or report needs events
};

/// The lanes being collided: one vector of them on a CPU, and one lane on a GPU.
template <class Real>
struct Colliding {
  ParticleOf<Real>& particle;
  LifeOf<Real>& life;
  Real& seconds;
  const IdBlockOf<Real>& block;
  EventCountsOf<Real>& events;
  FlightOf<Real> flight;  // of no duration, in a lane that has nothing more to hit

  SPINDRIFT_PORTABLE Bool<Real> flies() const { return flight.seconds > 0; }
  SPINDRIFT_PORTABLE BoxOf<Real> bounds() const {
    return BoxOf<Real>::at(flight.from).joined(BoxOf<Real>::at(particle.position)).with_rounding();
  }
};

/// Calls `action(lanes)` on groups that cover every flagged lane.
SPINDRIFT_PORTABLE void for_colliding(const auto& flags, auto& packet, auto action) {
  where(
      flags,
      [&]<class Real>(auto flag, ParticleOf<Real>& particle, auto& life, Real& seconds, const auto& start,
                      const auto& block, auto& events) {
        Colliding<Real> lanes{particle, life, seconds, block, events, flight_from(start, particle, seconds)};
        lanes.flight.seconds = choose(flag, seconds, 0);
        action(lanes);
      },
      packet.particles, packet.lives, packet.seconds, std::as_const(packet.starts), std::as_const(packet.blocks),
      packet.events);
}

SPINDRIFT_PORTABLE void kill(auto dies, auto& life, auto& seconds) {
  life.lifetime = choose(dies, -kInfinity, life.lifetime);
  seconds = choose(dies, 0, seconds);
}

/// Bounces or kills the lanes that have struck one collider.
template <bool Events, class Real>
SPINDRIFT_PORTABLE void respond(const CollisionStep& step, const Bounce& bounce, Bool<Real> struck,
                                const TouchOf<Real>& touch, Colliding<Real>& lanes) {
  ParticleOf<Real> particle = lanes.particle;
  FlightOf<Real> flight = lanes.flight;
  const ImpactOf<Real> impact = bounce(particle, flight, touch);
  flight.seconds = greater(flight.seconds, kTiny);
  if constexpr (Events) {
    if (step.events != nullptr) {
      const Bool<Real> has_event = bounce.surface.kills | (lanes.events.may_lay_trail != 0) |
                                   (step.events->wants_collisions() & (impact.is_collision != 0));
      const ParabolaOf<Real> before{lanes.particle, lanes.flight.acceleration};
      const ParabolaOf<Real> after{particle, flight.acceleration};
      one_by_one(
          struck & has_event,
          [&](EventCounts& counts, const Life& life, IdBlock block, const auto&... path) {
            counts = EventWriter(*step.events, step.moment, life, block).hit(counts, path..., bounce.surface);
          },
          lanes.events, std::as_const(lanes.life), lanes.block, before, after, impact);
    }
  }
  if (bounce.surface.kills) {
    kill(struck, lanes.life, lanes.seconds);
    lanes.flight.seconds = choose(struck, 0, lanes.flight.seconds);
  } else {
    lanes.particle = choose(struck, particle, lanes.particle);
    lanes.flight = choose(struck, flight, lanes.flight);
  }
}

/// Emits the trail events of the lanes that bounced, from their last impact to the end of the step.
template <class Real>
SPINDRIFT_PORTABLE void finish_trails(const CollisionStep& step, const Colliding<Real>& lanes) {
  if (step.events == nullptr || !step.events->wants_trails) return;
  const ParabolaOf<Real> path{lanes.particle, lanes.flight.acceleration};
  one_by_one(
      lanes.life.present() & (lanes.events.may_lay_trail != 0) & (lanes.events.trail_ticks > 0),
      [&](EventCounts counts, const Life& life, IdBlock block, const Parabola& own_path) {
        EventWriter(*step.events, step.moment, life, block).flew(counts, own_path);
      },
      std::as_const(lanes.events), std::as_const(lanes.life), lanes.block, path);
}

}  // namespace spindrift::kernels
