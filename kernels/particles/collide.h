// Sweeps a step's chords against the colliders, earliest hit first.
#pragma once

#include "kernels/particles/events.h"
#include "kernels/particles/features.h"

namespace spindrift::kernels {

/// A particle that is still hitting things after this many impacts waits out the step at the last.
constexpr int kMaxImpacts = 6;

struct Chord {
  vec3 from;
  vec3 to;
};

/// Tests a chord against a collider's pose at the end of the step. A moving collider carries the chord
/// along, so that it sweeps as well.
template <class Test>
SPINDRIFT_PORTABLE void against(const Collider& collider, Moment moment, float step_seconds, Test test) {
  collider.shape.visit([&](const auto shape) {
    if (!collider.surface.moves)
      return test(shape, [](Chord chord, float /*seconds*/, const Life& /*life*/) { return chord; });
    test(shape, [=, pose = collider.pose](Chord chord, float seconds, const Life& life) {
      const float idle = lesser(moment.idle_steps(life), 1.0F) * step_seconds;
      return Chord{mul_add(pose.velocity_at(chord.from), seconds + idle, chord.from),
                   mul_add(pose.velocity_at(chord.to), idle, chord.to)};
    });
  });
}

SPINDRIFT_PORTABLE void kill(const auto& chosen, auto& lives, auto& seconds) {
  each(
      [](int dies, Life& life, float& time) {
        life.lifetime = dies != 0 ? -kInfinity : life.lifetime;
        time = dies != 0 ? 0 : time;
      },
      chosen, lives, seconds);
}

/// One plane is hit at most once in a step, and there is no first hit to find.
SPINDRIFT_PORTABLE void hit_lone_plane(const Collider& collider, float step_seconds, auto& particles, auto& lives,
                                       auto& seconds, const auto& starts) {
  const HalfSpace plane = collider.shape.as<HalfSpace>();
  const auto struck =
      map([plane](const Particle& particle, float time) { return plane.is_near({}, particle.position) & (time > 0); },
          particles, seconds);
  if (!any(struck)) return;
  if (collider.surface.kills) return kill(struck, lives, seconds);
  const Bounce bounce{{collider.surface.bounce, collider.surface.friction}, {}, collider.extent, step_seconds, false};
  each_flagged(
      struck,
      [=](Particle& particle, const Particle& start, float time) {
        Flight flight = flight_from(start, particle, time);
        bounce(particle, flight, plane.sweep(start.position, particle.position));
      },
      particles, starts, std::as_const(seconds));
}

template <Features Uses>
struct Collide {
  const Site& site;
  Span<Collider> colliders;
  Moment moment;

  SPINDRIFT_PORTABLE void operator()(auto& particles, auto& lives, auto& seconds, const auto& starts) const {
    auto near = map([](const Life&) { return 0; }, lives);
    for (const Collider& collider : colliders) {
      against(collider, moment, site.emitter.step_seconds, [&](auto shape, auto carried) {
        each(
            [=](int& flag, const Particle& particle, const Life& life, float time, const Particle& start) {
              const Chord chord = carried({start.position, particle.position}, time, life);
              flag |= shape.is_near(chord.from, chord.to) & (time > 0);
            },
            near, particles, lives, seconds, starts);
      });
    }
    where(near, [&](auto&... group) { this->resolve(group...); }, particles, lives, seconds, starts);
  }

 private:
  struct Hit {
    Touch touch;
    int collider;
  };

  SPINDRIFT_PORTABLE void resolve(auto& particles, auto& lives, auto& seconds, const auto& starts) const {
    auto flights =
        map([](const Particle& start, const Particle& end, float time) { return flight_from(start, end, time); },
            starts, particles, seconds);
    for (int impacts = 0;; ++impacts) {
      const auto hits = find_hits(particles, lives, flights);
      auto pending = map([](const Hit& hit) { return hit.collider; }, hits);
      int index = highest(pending);
      if (index < 0) return;
      if (impacts == kMaxImpacts) {
        each(
            [](Particle& particle, const Flight& flight, const Hit& hit) {
              const Particle waiting{flight.from, mul_add(flight.acceleration, -flight.seconds, particle.velocity)};
              particle = choose(hit.collider >= 0, waiting, particle);
            },
            particles, flights, hits);
        return;
      }
      // A lane goes round again only after a hit of its own, whatever its neighbours do.
      each([](Flight& flight, int collider) { flight.seconds = collider >= 0 ? flight.seconds : 0; }, flights, pending);
      for (; index >= 0; index = highest(pending)) {
        const auto struck = map([index](int collider) { return int{collider == index}; }, pending);
        each([](int& collider, int done) { collider = done != 0 ? -1 : collider; }, pending, struck);
        respond(colliders[index], struck, hits, particles, lives, seconds, flights);
      }
    }
  }

  SPINDRIFT_PORTABLE auto find_hits(const auto& particles, const auto& lives, const auto& flights) const {
    auto hits = map([](const Life&) { return Hit{{kInfinity, {}, 0}, -1}; }, lives);
    for (int index = 0; index < colliders.size; ++index) {
      against(colliders[index], moment, site.emitter.step_seconds, [&](auto shape, auto carried) {
        const auto chord_of = [=](const Particle& particle, const Life& life, const Flight& flight) {
          return carried({flight.from, particle.position}, flight.seconds, life);
        };
        const auto near = map(
            [=](const Particle& particle, const Life& life, const Flight& flight) {
              const Chord chord = chord_of(particle, life, flight);
              return shape.is_near(chord.from, chord.to) & (flight.seconds > 0);
            },
            particles, lives, flights);
        if (!any(near)) return;
        each(
            [=](Hit& hit, int flag, const auto&... lane) {
              const Chord chord = chord_of(lane...);
              Hit found{shape.sweep(chord.from, chord.to), index};
              hit = choose((flag != 0) & (found.touch.fraction < hit.touch.fraction), found, hit);
            },
            hits, near, particles, lives, flights);
      });
    }
    return hits;
  }

  SPINDRIFT_PORTABLE void respond(const Collider& collider, const auto& struck, const auto& hits, auto& particles,
                                  auto& lives, auto& seconds, auto& flights) const {
    const Bounce bounce{collider.surface, collider.pose, collider.extent, site.emitter.step_seconds,
                        colliders.size > 1};
    const auto impacts = map(
        [=](int chosen, const Hit& hit, Particle& particle, Flight& flight) {
          Particle bounced = particle;
          Flight onward = flight;
          const Impact impact = bounce(bounced, onward, hit.touch);
          onward.seconds = greater(onward.seconds, kTiny);
          const bool flies_on = (chosen != 0) & !bounce.surface.kills;
          particle = choose(flies_on, bounced, particle);
          flight = choose(flies_on, onward, flight);
          return impact;
        },
        struck, hits, particles, flights);
    if constexpr (Uses == Features::family) {
      one_by_one(
          struck,
          [&](const Particle& particle, const Life& life, const Flight& flight, const Impact& impact) {
            EventWriter(site, moment, life).hit(particle, flight.acceleration, impact, bounce.surface);
          },
          particles, lives, flights, impacts);
    }
    if (!bounce.surface.kills) return;
    kill(struck, lives, seconds);
    each([](int dies, Flight& flight) { flight.seconds = dies != 0 ? 0 : flight.seconds; }, struck, flights);
  }
};

}  // namespace spindrift::kernels
