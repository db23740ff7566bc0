// The steps of a packet of independent particles: half a flow, a kick from the other forces, half a flow, collisions.
#pragma once

#include "kernels/collisions/collide.h"
#include "kernels/collisions/hit_plane.h"
#include "kernels/forces/apply.h"
#include "kernels/steppers/common_plan.h"
#include "kernels/steppers/emitter.h"

namespace spindrift::kernels {

/// A run of steps that one packet takes.
struct Steps {
  const Emitter& emitter;
  const EventOutputs* events;  // null in a pass that has no code for them
  Moment end;
  int count;
  int first_row;  // of the pass
  /// Whether any lane starts or stops within these steps, and so needs its own step length. The bits are the same
  /// either way.
  bool is_ragged;
  bool may_have_deaths;

  /// Calls `step` with each one's row and end.
  SPINDRIFT_PORTABLE void for_each(auto step) const {
    for (int left = count - 1, row = first_row; left >= 0; --left, ++row)
      step(row, Moment{end.step - left, end.short_ticks});
  }

  SPINDRIFT_PORTABLE void time_lanes(Moment moment, auto& packet) const {
    each([=, whole = emitter.step_seconds](auto& time, const auto& life) { time = moment.share_lived(life) * whole; },
         packet.seconds, packet.lives);
  }

  /// Ends a step with collisions, and then events. `collide` is given a CollisionStep.
  template <bool Events, class Lanes>
  SPINDRIFT_PORTABLE void finish(Moment moment, bool ragged, Packet<Lanes>& packet, auto collide) const {
    const bool has_events = Events && events != nullptr && events->any();
    if (has_events) begin_step_events(*events, moment, packet);
    collide(CollisionStep{moment, emitter.step_seconds, has_events ? events : nullptr});
    if constexpr (Events) {
      if (events != nullptr && (may_have_deaths || events->wants_trails))
        Lanes::call(WriteStepEvents{*events, moment, may_have_deaths}, packet);
    }
    if (moment.step % 64 == 0) [[unlikely]]
      stop_creeping(ragged, packet);
  }

 private:
  /// Left alone, drag would park a velocity among the denormals, which CPUs handle very slowly.
  SPINDRIFT_PORTABLE static void stop_creeping(bool ragged, auto& packet) {
    each(
        [ragged](auto& particle, auto time) {
          const auto moved = (time > 0) | !ragged;
          const auto snapped = [moved](auto speed) { return choose((fabsf(speed) < 1e-15F) & moved, 0, speed); };
          particle.velocity = {snapped(particle.velocity.x), snapped(particle.velocity.y),
                               snapped(particle.velocity.z)};
        },
        packet.particles, packet.seconds);
  }
};

/// Calls `action` with a function from a lane's time to its drift in half of that.
SPINDRIFT_PORTABLE void with_half_step(const StepFlow& step, auto ragged, auto action) {
  if (ragged) {
    action([flow = step.flow](auto time) { return flow.over(0.5F * time); });
  } else {
    action([drift = step.half_step](auto) { return drift; });
  }
}

/// A stage, for an emitter with only common forces.
template <bool AnyColliders, bool Events>
struct CommonSteps {
  Steps steps;
  const CommonPlan& plan;

  template <class Lanes>
  SPINDRIFT_PORTABLE void operator()(Packet<Lanes>& packet) const {
    const auto take_all = [&](auto ragged) {
      steps.for_each([&](int row, Moment moment) { this->take(row, moment, ragged, packet); });
    };
    if constexpr (Lanes::kInlinesStages && (AnyColliders || Events)) {
      take_all(steps.is_ragged);  // one copy of that code is enough
    } else if (steps.is_ragged) [[unlikely]] {
      take_all(std::true_type{});
    } else {
      take_all(std::false_type{});
    }
  }

 private:
  template <class Lanes>
  SPINDRIFT_PORTABLE void take(int row, Moment moment, auto ragged, Packet<Lanes>& packet) const {
    const Environment& environment = steps.emitter.environment;
    if (ragged) steps.time_lanes(moment, packet);
    Bool<typename Lanes::Real> is_below = false;
    with_half_step(plan.flow, ragged, [&](auto half_step) {
      each_of_first(
          packet.used,
          [=, kicks = plan.kicks](auto& particle, auto& start, auto time) {
            auto moving = particle;
            start = moving;
            half_step(time).move(moving);
            kicks.kick(moving, time);
            particle = moving;
          },
          packet.particles, packet.starts, packet.seconds);
      for (int index = plan.first_noise; index < environment.kicks.size; ++index)
        kick_everywhere(environment.kicks.in_row(row)[index].law.as<Noise>(), packet);
      // The plane is tested while the position is still in registers.
      each_of_first(
          packet.used,
          [=, &is_below, plane = plan.plane.shape.as<HalfSpace>()](auto& particle, auto time) {
            half_step(time).move(particle);
            is_below |= plane.is_near({}, particle.position) & (time > 0);
          },
          packet.particles, packet.seconds);
    });
    steps.finish<Events>(moment, ragged, packet, [&](const CollisionStep& step) {
      if constexpr (AnyColliders) {
        Lanes::call(Collide<Events, compiles_in<Lanes>(false)>{environment.colliders.in_row(row), step}, packet);
      } else if (plan.planes > 0 && any(is_below)) {
        Lanes::call(HitPlane<Events>{plan.plane, step}, packet);
      }
    });
  }
};

/// A stage, for any forces and colliders.
template <bool Events, bool Meshes>
struct GeneralSteps {
  Steps steps;

  template <class Lanes>
  SPINDRIFT_PORTABLE void operator()(Packet<Lanes>& packet) const {
    const Environment& environment = steps.emitter.environment;
    const auto flow = [&](auto half_step) {
      each_of_first(
          packet.used, [=](auto& particle, auto time) { half_step(time).move(particle); }, packet.particles,
          packet.seconds);
    };
    steps.for_each([&](int row, Moment moment) {
      const StepFlow& step_flow = environment.flow.in_row(row)[0];
      const ForceList kicks = environment.kicks.in_row(row);
      if (steps.is_ragged) steps.time_lanes(moment, packet);
      with_half_step(step_flow, steps.is_ragged, [&](auto half_step) {
        each_of_first(
            packet.used,
            [=](auto& particle, auto& start, auto time) { start = particle, half_step(time).move(particle); },
            packet.particles, packet.starts, packet.seconds);
      });
      if (kicks.size > 0) Lanes::call(ApplyForces{kicks}, packet);
      with_half_step(step_flow, steps.is_ragged, flow);
      for (int limit = kicks.kind_ends[Force::Laws::kKinds - 2]; limit < kicks.size; ++limit)
        ApplyForces::kick<SpeedLimit>(kicks[limit], packet);
      finish(row, moment, packet);
    });
  }

  /// Other steppers end their own flights with this.
  template <class Lanes>
  SPINDRIFT_PORTABLE void finish(int row, Moment moment, Packet<Lanes>& packet) const {
    const ColliderList colliders = steps.emitter.environment.colliders.in_row(row);
    steps.finish<Events>(moment, steps.is_ragged, packet, [&](const CollisionStep& step) {
      if (!Lanes::kInlinesStages && colliders.size == 1 && colliders[0].is_still_plane()) {
        Lanes::call(HitPlane<Events>{colliders[0], step}, packet);
      } else if (colliders.size > 0) {
        Lanes::call(Collide<Events, Meshes>{colliders, step}, packet);
      }
    });
  }
};

}  // namespace spindrift::kernels
