// Collision detection: sweeps each particle's chord (its straight path over a step) against the colliders, and resolves
// the earliest hit first.
#pragma once

#include "kernels/collisions/event_writer.h"
#include "kernels/collisions/shell.h"
#include "kernels/maths/step_list.h"

namespace spindrift::kernels {

struct Chord {
  vec3 from;
  vec3 to;
};

/// Calls `test(shape, carried)` with the collider posed at the end of the step. `carried` shifts a chord by the
/// collider's own motion, so that the sweep sees their relative motion.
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

/// What the collisions of one step share.
struct CollisionStep {
  Moment moment;
  float step_seconds;
  const EventOutputs* events;  // null if no sub-emitter or report needs events
};

/// The lanes being collided: a whole packet on the CPU, and one lane at a time on a GPU.
template <class Particles, class Lives, class Seconds, class Blocks, class Counts>
struct Colliding {
  Particles& particles;
  Lives& lives;
  Seconds& seconds;
  const Particles& starts;
  const Blocks& blocks;
  Counts& events;
};

/// Calls `action(lanes, flights)` on groups of lanes that cover every flagged lane. A group may hold unflagged ones
/// too.
SPINDRIFT_PORTABLE void for_colliding(const auto& flags, auto& packet, auto action) {
  where(
      flags,
      [&]<class P, class L, class S, class B, class C>(P& particles, L& lives, S& seconds, const P& starts,
                                                       const B& blocks, C& events) {
        auto flights =
            map([](const Particle& start, const Particle& end, float time) { return flight_from(start, end, time); },
                starts, particles, seconds);
        action(Colliding<P, L, S, B, C>{particles, lives, seconds, starts, blocks, events}, flights);
      },
      packet.particles, packet.lives, packet.seconds, std::as_const(packet.starts), std::as_const(packet.blocks),
      packet.events);
}

struct Hit {
  Touch touch;
  int collider;       // -1 for none
  uint32_t triangle;  // of a mesh
};

/// Bounces or kills the lanes that have struck one collider.
template <bool Events>
SPINDRIFT_PORTABLE void respond(const CollisionStep& step, const Bounce bounce, const auto& struck, const auto& hits,
                                const auto& lanes, auto& flights) {
  struct Outcome {
    Particle particle;
    Flight flight;
    Impact impact;
  };
  const auto outcomes = map(
      [=](const Hit& hit, Particle particle, Flight flight) {
        const Impact impact = bounce(particle, flight, hit.touch);
        flight.seconds = greater(flight.seconds, kTiny);
        return Outcome{particle, flight, impact};
      },
      hits, std::as_const(lanes.particles), std::as_const(flights));
  if constexpr (Events) {
    if (step.events != nullptr) {
      const auto has_events = [kills = int{bounce.surface.kills}, wanted = int{step.events->wants_collisions()}](
                                  int flag, const Outcome& outcome, EventCounts counts) {
        return flag & (kills | counts.may_lay_trail | (wanted & outcome.impact.is_collision));
      };
      one_by_one(
          map(has_events, struck, outcomes, std::as_const(lanes.events)),
          [&](EventCounts& counts, const Particle& particle, const Life& life, IdBlock block, const Flight& flight,
              const Outcome& outcome) {
            counts = EventWriter(*step.events, step.moment, life, block)
                         .hit(counts, {particle, flight.acceleration}, {outcome.particle, outcome.flight.acceleration},
                              outcome.impact, bounce.surface);
          },
          lanes.events, std::as_const(lanes.particles), std::as_const(lanes.lives), lanes.blocks,
          std::as_const(flights), outcomes);
    }
  }
  if (bounce.surface.kills) {
    kill(struck, lanes.lives, lanes.seconds);
    each([](int dies, Flight& flight) { flight.seconds = dies != 0 ? 0 : flight.seconds; }, struck, flights);
    return;
  }
  each(
      [](int chosen, Particle& particle, Flight& flight, const Outcome& outcome) {
        particle = choose(chosen != 0, outcome.particle, particle);
        flight = choose(chosen != 0, outcome.flight, flight);
      },
      struck, lanes.particles, flights, outcomes);
}

/// Emits the trail events of the lanes that bounced, from their last impact to the end of the step.
SPINDRIFT_PORTABLE void finish_trails(const CollisionStep& step, const auto& lanes, const auto& flights) {
  if (step.events == nullptr || !step.events->wants_trails) return;
  one_by_one(
      map([](const Life& life,
             EventCounts counts) { return life.present() & counts.may_lay_trail & (counts.trail_ticks > 0); },
          lanes.lives, lanes.events),
      [&](EventCounts counts, const Particle& particle, const Life& life, IdBlock block, const Flight& flight) {
        EventWriter(*step.events, step.moment, life, block).flew(counts, {particle, flight.acceleration});
      },
      std::as_const(lanes.events), std::as_const(lanes.particles), std::as_const(lanes.lives), lanes.blocks, flights);
}

/// The collision stage for a single static plane. It can be hit only once a step, so there is no search for the first
/// hit.
template <bool Events>
struct HitPlane {
  const Collider& collider;
  CollisionStep step;

  SPINDRIFT_PORTABLE void operator()(auto& packet) const {
    const HalfSpace plane = collider.shape.as<HalfSpace>();
    const auto strikes = [plane](const Particle& particle, float time) {
      return plane.is_near({}, particle.position) & (time > 0);
    };
    const auto struck = map(strikes, packet.particles, packet.seconds);
    if (!any(struck)) return;
    const Bounce bounce{{collider.surface.bounce, collider.surface.friction, collider.surface.kills},
                        {},
                        collider.extent,
                        step.step_seconds,
                        false};
    if constexpr (Events) {
      if (step.events != nullptr &&
          (bounce.surface.kills || step.events->wants_collisions() || step.events->wants_trails)) {
        return for_colliding(struck, packet, [&](const auto& lanes, auto& flights) {
          const auto hits =
              map([plane](const Particle& start,
                          const Particle& end) { return Hit{plane.sweep(start.position, end.position), 0, 0}; },
                  lanes.starts, lanes.particles);
          respond<true>(step, bounce, map(strikes, lanes.particles, lanes.seconds), hits, lanes, flights);
          finish_trails(step, lanes, flights);
        });
      }
    }
    if (bounce.surface.kills) return kill(struck, packet.lives, packet.seconds);
    each_flagged(
        struck,
        [=](Particle& particle, const Particle& start, float time) {
          Flight flight = flight_from(start, particle, time);
          bounce(particle, flight, plane.sweep(start.position, particle.position));
        },
        packet.particles, std::as_const(packet.starts), std::as_const(packet.seconds));
  }
};

/// The collision stage for any list of colliders.
template <bool Events, bool Meshes>
struct Collide {
  StepList<Collider> colliders;
  CollisionStep step;

  SPINDRIFT_PORTABLE void operator()(auto& packet) const {
    auto near = map([](const Life&) { return 0; }, packet.lives);
    for (int index = 0; index < colliders.size; ++index) {
      against(colliders[index], step.moment, step.step_seconds, [&](auto shape, auto carried) {
        each(
            [=](int& flag, const Particle& particle, const Life& life, float time, const Particle& start) {
              const Chord chord = carried({start.position, particle.position}, time, life);
              flag |= shape.is_near(chord.from, chord.to) & (time > 0);
            },
            near, packet.particles, packet.lives, packet.seconds, packet.starts);
      });
    }
    for_colliding(near, packet, [&](const auto& lanes, auto& flights) { this->resolve(lanes, flights); });
  }

 private:
  SPINDRIFT_PORTABLE static bool is_mesh(const Collider& collider) { return Meshes && collider.mesh != nullptr; }

  SPINDRIFT_PORTABLE void resolve(const auto& lanes, auto& flights) const {
    for (int impacts = 0;; ++impacts) {
      const auto hits = find_hits(lanes.particles, lanes.lives, flights);
      auto pending = map([](const Hit& hit) { return hit.collider; }, hits);
      int index = highest(pending);
      if (index < 0 || impacts == kMaxImpacts) {
        if constexpr (Events) finish_trails(step, lanes, flights);
        if (index >= 0) wait_out_step(lanes.particles, lanes.lives, flights, hits);
        return;
      }
      // Only lanes that hit something take part in the next iteration, so no lane's result depends on its neighbours.
      each([](Flight& flight, int collider) { flight.seconds = collider >= 0 ? flight.seconds : 0; }, flights, pending);
      for (; index >= 0; index = highest(pending)) {
        const auto struck = map([index](int collider) { return int{collider == index}; }, pending);
        each([](int& collider, int done) { collider |= -done; }, pending, struck);
        const Collider& collider = colliders[index];
        const Bounce bounce{collider.surface,
                            collider.pose,
                            collider.extent,
                            step.step_seconds,
                            colliders.size > 1 || is_mesh(collider),
                            is_mesh(collider)};
        respond<Events>(step, bounce, struck, hits, lanes, flights);
        if (is_mesh(collider) && collider.mesh->landings != nullptr && step.moment.counts())
          one_by_one(struck, [&](const Hit& hit) { atomic_add(collider.mesh->landings[hit.triangle], 1); }, hits);
      }
    }
  }

  SPINDRIFT_PORTABLE void wait_out_step(auto& particles, const auto& lives, const auto& flights,
                                        const auto& hits) const {
    each(
        [](Particle& particle, const Flight& flight, const Hit& hit) {
          const Particle waiting{flight.from, mul_add(flight.acceleration, -flight.seconds, particle.velocity)};
          particle = choose(hit.collider >= 0, waiting, particle);
        },
        particles, flights, hits);
    if constexpr (Meshes) ride_meshes(particles, lives, flights, hits);
  }

  SPINDRIFT_PORTABLE StepSpan span_of(const Life& life, const Flight& flight) const {
    const float idle = lesser(step.moment.idle_steps(life), 1.0F);
    return {idle + flight.chord_seconds / step.step_seconds, idle};
  }

  /// Moves particles that ran out of impacts along with the mesh, which would otherwise pass through them.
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
    auto hits = map([](const Life&) { return Hit{{kInfinity, vec3(0), 0}, -1, 0}; }, lives);
    for (int index = 0; index < colliders.size; ++index) {
      if constexpr (Meshes) {
        if (is_mesh(colliders[index])) {
          find_mesh_hits(index, hits, particles, lives, flights);
          continue;
        }
      }
      against(colliders[index], step.moment, step.step_seconds, [&](auto shape, auto carried) {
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
};

}  // namespace spindrift::kernels
