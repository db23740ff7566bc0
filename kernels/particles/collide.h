// Sweeps a step's chords against the colliders, earliest hit first.
#pragma once

#include "kernels/meshes/shell.h"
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
    uint32_t triangle;  // of a mesh
  };

  SPINDRIFT_PORTABLE static bool is_mesh(const Collider& collider) {
    return Uses == Features::family && collider.mesh != nullptr;
  }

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
        if constexpr (Uses == Features::family) ride_meshes(particles, lives, flights, hits);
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

  SPINDRIFT_PORTABLE StepSpan span_of(const Life& life, const Flight& flight) const {
    const float idle = lesser(moment.idle_steps(life), 1.0F);
    return {idle + flight.chord_seconds / site.emitter.step_seconds, idle};
  }

  /// A mesh that moved on would leave a waiting particle on its other side.
  SPINDRIFT_PORTABLE void ride_meshes(auto& particles, const auto& lives, const auto& flights, const auto& hits) const {
    one_by_one(
        map([](const Hit& hit) { return int{hit.collider >= 0}; }, hits),
        [&](Particle& particle, const Life& life, const Flight& flight, const Hit& hit) {
          const Collider& collider = colliders[hit.collider];
          if (is_mesh(collider)) particle.position = MeshShell::ride(collider, flight.from, span_of(life, flight));
        },
        particles, lives, flights, hits);
  }

  SPINDRIFT_PORTABLE void find_mesh_hits(int index, auto& hits, const auto& particles, const auto& lives,
                                         const auto& flights) const {
    const Collider& collider = colliders[index];
    const MeshShell shell = *collider.mesh;
    one_by_one(
        map([](const Flight& flight) { return int{flight.seconds > 0}; }, flights),
        [&](Hit& hit, const Particle& particle, const Life& life, const Flight& flight) {
          const auto found = shell.sweep(collider, flight.from, particle.position, span_of(life, flight));
          if (found.touch.fraction < hit.touch.fraction) hit = {found.touch, index, found.triangle};
        },
        hits, particles, lives, flights);
  }

  SPINDRIFT_PORTABLE auto find_hits(const auto& particles, const auto& lives, const auto& flights) const {
    auto hits = map([](const Life&) { return Hit{{kInfinity, {}, 0}, -1, 0}; }, lives);
    for (int index = 0; index < colliders.size; ++index) {
      if constexpr (Uses == Features::family) {
        if (is_mesh(colliders[index])) {
          find_mesh_hits(index, hits, particles, lives, flights);
          continue;
        }
      }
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
              Hit found{shape.sweep(chord.from, chord.to), index, 0};
              hit = choose((flag != 0) & (found.touch.fraction < hit.touch.fraction), found, hit);
            },
            hits, near, particles, lives, flights);
      });
    }
    return hits;
  }

  SPINDRIFT_PORTABLE void respond(const Collider& collider, const auto& struck, const auto& hits, auto& particles,
                                  auto& lives, auto& seconds, auto& flights) const {
    const Bounce bounce{collider.surface,
                        collider.pose,
                        collider.extent,
                        site.emitter.step_seconds,
                        colliders.size > 1 || is_mesh(collider),
                        is_mesh(collider)};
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
          [&](const Particle& particle, const auto& life, const Flight& flight, const Impact& impact, const Hit& hit) {
            if (site.emitter.logs.size > 0)
              EventWriter(site, moment, life).hit(particle, flight.acceleration, impact, bounce.surface);
            if (is_mesh(collider) && collider.mesh->landings != nullptr && moment.counts())
              add_to_total(collider.mesh->landings[hit.triangle], 1);
          },
          particles, lives, flights, impacts, hits);
    }
    if (!bounce.surface.kills) return;
    kill(struck, lives, seconds);
    each([](int dies, Flight& flight) { flight.seconds = dies != 0 ? 0 : flight.seconds; }, struck, flights);
  }
};

}  // namespace spindrift::kernels
