// One step of a tile of particles: half a flow, a kick from the other forces, half a flow, collisions.
//
// The loop over forces is outside the loop over lanes. So the list is chosen at run time, and each inner
// loop is still free of branches.
#pragma once

#include "kernels/particles/collide.h"

namespace spindrift::kernels {

/// Left alone, drag would park a velocity among the denormals, which CPUs handle very slowly.
SPINDRIFT_PORTABLE void stop_creeping(bool ragged, auto& particles, const auto& seconds) {
  each(
      [ragged](Particle& particle, float time) {
        const bool moved = !ragged | (time > 0);
        const auto snapped = [moved](float speed) { return ((fabsf(speed) < 1e-15F) & moved) ? 0 : speed; };
        particle.velocity = {snapped(particle.velocity.x), snapped(particle.velocity.y), snapped(particle.velocity.z)};
      },
      particles, seconds);
}

SPINDRIFT_PORTABLE void stop_creeping_now_and_then(Moment moment, bool ragged, auto& particles, const auto& seconds) {
  if (moment.step % 64 == 0) [[unlikely]]
    stop_creeping(ragged, particles, seconds);
}

/// In a ragged step lanes are born or stop, so each has its own time. The bits are the same either way.
SPINDRIFT_PORTABLE void time_ragged_step(const Site& site, Moment moment, const auto& lives, auto& seconds) {
  each([=, whole = site.emitter.step_seconds](float& time,
                                              const Life& life) { time = moment.share_lived(life) * whole; },
       seconds, lives);
}

/// Calls `action` with a function from a lane's time to its drift in half of that.
SPINDRIFT_PORTABLE void with_half_step(const auto& plan, auto ragged, auto action) {
  if (ragged) {
    action([flow = plan.flow](float time) { return flow.over(0.5F * time); });
  } else {
    action([drift = plan.half_step](float) { return drift; });
  }
}

/// `seconds` is each lane's time in the step: 0 for one with no particle.
template <Features Uses>
SPINDRIFT_PORTABLE void common_step(const Site& site, const CommonPlan& plan, const StepPlan& moving, Moment moment,
                                    auto ragged, auto& particles, auto& lives, auto& seconds) {
  if (ragged) time_ragged_step(site, moment, lives, seconds);
  std::remove_cvref_t<decltype(particles)> starts;
  with_half_step(plan, ragged, [&](auto half_step) {
    const auto begin = [=, attractor = plan.attractor, vortex = plan.vortex, pulls = plan.attractors > 0,
                        swirls = plan.vortices > 0](Particle& particle, Particle& start, float time) {
      start = particle;
      half_step(time).move(particle);
      if (pulls) attractor.kick(particle, time);
      if (swirls) vortex.kick(particle, time);
    };
    const auto end = [=](Particle& particle, const Particle& /*start*/, float time) { half_step(time).move(particle); };
    if (plan.noises == 0) {
      // In one loop, since a CPU is short of stores before it is short of arithmetic.
      each([=](auto&... lane) { begin(lane...), end(lane...); }, particles, starts, seconds);
      return;
    }
    each(begin, particles, starts, seconds);
    for (int octave = 0; octave < plan.noises; ++octave) {
      const Noise noise = moving.kicks[plan.attractors + plan.vortices + octave].law.as<Noise>();
      each([noise](Particle& particle, float time) { noise.kick(particle, time); }, particles, seconds);
    }
    each(end, particles, starts, seconds);
  });
  if constexpr (Uses == Features::obstacles) {
    Collide<Uses>{site, moving.colliders, moment}(particles, lives, seconds, starts);
  } else if (plan.planes > 0) {
    hit_lone_plane(plan.plane, site.emitter.step_seconds, particles, lives, seconds, starts);
  }
  stop_creeping_now_and_then(moment, ragged, particles, seconds);
}

/// The step with every force and collider.
template <Features Uses>
struct Stepper {
  const Site& site;

  SPINDRIFT_PORTABLE void operator()(const StepPlan& plan, Moment moment, bool ragged, auto& particles, auto& lives,
                                     auto& seconds) const {
    if (ragged) time_ragged_step(site, moment, lives, seconds);
    const auto starts = map([](const Particle& particle) { return particle; }, particles);
    const auto flow = [&](auto half_step) {
      each([=](Particle& particle, float time) { half_step(time).move(particle); }, particles, seconds);
    };
    with_half_step(plan, ragged, flow);
    const Force* end = kick_all(plan, particles, seconds);
    with_half_step(plan, ragged, flow);
    for (int left = plan.kicks_of_kind[Force::Laws::kKinds - 1]; left > 0; --left)
      kick<SpeedLimit>(end[-left], particles, seconds);
    finish(plan, moment, ragged, particles, lives, seconds, starts);
  }

  /// Returns the end of the list.
  SPINDRIFT_PORTABLE static const Force* kick_all(const StepPlan& plan, auto& particles, const auto& seconds) {
    const Force* next = plan.kicks;
    Force::Laws::for_each_kind([&]<class Law>(int kind) {
      for (int left = plan.kicks_of_kind[kind]; left > 0; --left) kick<Law>(*next++, particles, seconds);
    });
    return next;
  }

  /// What follows the flight from `starts`: collisions and events.
  SPINDRIFT_PORTABLE void finish(const StepPlan& plan, Moment moment, bool ragged, auto& particles, auto& lives,
                                 auto& seconds, const auto& starts) const {
    if constexpr (Uses == Features::family) note_flights(moment, particles, lives, seconds, starts);
    if (plan.colliders.size > 0) Collide<Uses>{site, plan.colliders, moment}(particles, lives, seconds, starts);
    if constexpr (Uses == Features::family) note_deaths(moment, particles, lives);
    stop_creeping_now_and_then(moment, ragged, particles, seconds);
  }

 private:
  template <class Law>
  SPINDRIFT_PORTABLE static void kick(const Force& force, auto& particles, const auto& seconds) {
    each(
        [law = force.law.as<Law>(), falloff = force.falloff](Particle& particle, float time) {
          law.kick(particle, falloff.confines() ? time * falloff.weight(particle.position) : time);
        },
        particles, seconds);
  }

  SPINDRIFT_PORTABLE void note_flights(Moment moment, const auto& particles, const auto& lives, const auto& seconds,
                                       const auto& starts) const {
    bool trails = false;
    for (const EventLog& log : site.emitter.logs) trails |= log.trigger == EventLog::Trigger::trail;
    if (!trails) return;
    one_by_one(
        map([=](const Life& life) { return life.present() & (life.steps_until(moment.step) >= 0); }, lives),
        [&](const Particle& particle, const auto& life, float time, const Particle& start) {
          EventWriter(site, moment, life).flew(particle, flight_from(start, particle, time).acceleration);
        },
        particles, lives, seconds, starts);
  }

  SPINDRIFT_PORTABLE void note_deaths(Moment moment, const auto& particles, auto& lives) const {
    one_by_one(
        map([=](const Life& life) { return life.present() & !moment.outlived_by(life); }, lives),
        [&](const Particle& particle, auto& life) {
          EventWriter(site, moment, life).died(particle);
          life.lifetime = -kInfinity;
        },
        particles, lives);
  }
};

}  // namespace spindrift::kernels
