// Tells sub-emitters and the caller what happens to particles in one step.
#pragma once

#include <utility>

#include "kernels/collisions/bounce.h"
#include "kernels/storage/events.h"
#include "kernels/storage/packet.h"

namespace spindrift::kernels {

/// A path with steady acceleration, up to the end of a particle's step.
template <class Real>
struct ParabolaOf {
  ParticleOf<Real> end;
  Vec3<Real> acceleration;
};
using Parabola = ParabolaOf<float>;

/// For one particle. It goes by value to the functions that are not inlined, so that lanes can stay in registers.
class EventWriter {
 public:
  SPINDRIFT_PORTABLE EventWriter(const EventOutputs& outputs, Moment moment, const Life& life, IdBlock block)
      : outputs_(&outputs),
        id_(block.id_at(life.index())),
        birth_(life.birth(moment.step)),
        first_(greater(end_of(moment.step - 1) + greater(moment.substep_start, 0) + 1, birth_)),
        last_(greater(end_of(moment.step) - nearest_tick(moment.idle_steps(life) * kTicksPerStep), first_)),
        dies_(!moment.outlived_by(life)),
        counts_(moment.counts()) {}

  /// Lays the trails for what is left of the step.
  SPINDRIFT_SELDOM void flew(EventCounts counts, Parabola path) const { lay_trails(counts, last_, path); }

  /// The particle has come along `before` to `surface`, and goes on along `after` unless that kills it.
  SPINDRIFT_SELDOM EventCounts hit(EventCounts counts, Parabola before, Parabola after, Impact impact,
                                   Surface surface) const {
    const double ticks_left = impact.seconds_left * outputs_->steps_per_second * kTicksPerStep;
    const Tick time = greater(last_ - nearest_tick(ticks_left), first_);
    const Parabola& onward = surface.kills ? before : after;
    const Particle struck{impact.position, mul_add(onward.acceleration, -impact.seconds_left, onward.end.velocity)};
    if (counts.may_lay_trail != 0) lay_trails(counts, time, before);
    counts.trail_ticks = greater(counts.trail_ticks, static_cast<int>(time + 1 - first_));
    if (surface.kills ? !surface.is_horizon : impact.is_collision != 0) collide(counts, time, struck);
    if (surface.kills) die(time, struck);
    return counts;
  }

  SPINDRIFT_SELDOM void died(Particle particle) const { die(last_, particle); }

 private:
  SPINDRIFT_PORTABLE void push(const EventQueue& queue, uint32_t event, Tick time, const Particle& state) const {
    queue.push({time, id_ * queue.max_events + event, state});
  }

  SPINDRIFT_PORTABLE void report(Trigger trigger, Tick time, const Particle& state) const {
    outputs_->list.push({seconds_at(time, outputs_->steps_per_second), id_, state, static_cast<uint32_t>(trigger)});
  }

  SPINDRIFT_PORTABLE void die(Tick time, const Particle& state) const {
    for (const EventQueue& queue : outputs_->queues) {
      if (queue.trigger == Trigger::death) push(queue, 0, time, state);
    }
    if (counts_ && outputs_->list.lists_deaths) report(Trigger::death, time, state);
  }

  SPINDRIFT_PORTABLE void collide(EventCounts& counts, Tick time, const Particle& state) const {
    int past_limit = 0;
    for (const EventQueue& queue : outputs_->queues) {
      if (queue.trigger != Trigger::collision) continue;
      if (static_cast<int>(counts.collisions) < queue.max_events) {
        push(queue, counts.collisions, time, state);
      } else {
        ++past_limit;
      }
    }
    counts.collisions = lesser<uint32_t>(counts.collisions + 1, outputs_->most_collisions);
    if (!counts_) return;
    if (counts.reported++ < outputs_->list.collisions_in_step) {
      report(Trigger::collision, time, state);
    } else if (outputs_->list.collisions_in_step > 0) {
      ++past_limit;
    }
    if (past_limit > 0) deferred_add(outputs_->state->totals.events_past_limit, past_limit);
  }

  /// Emits the trail events that are not yet emitted, up to and including `until`.
  SPINDRIFT_PORTABLE void lay_trails(EventCounts counts, Tick until, const Parabola& path) const {
    const Tick since = first_ + counts.trail_ticks;
    if (dies_ && until == last_) --until;
    for (const EventQueue& queue : outputs_->queues) {
      if (queue.trigger != Trigger::trail) continue;
      const double behind = static_cast<double>(since - 1 - birth_) / queue.trail_ticks;
      for (auto event = static_cast<int>(clamped(behind, 0.0, 1.0 * queue.max_events)); event < queue.max_events;
           ++event) {
        const Tick time = birth_ + nearest_tick(event * queue.trail_ticks);
        if (time > until) break;
        if (time < since) continue;
        const auto ago = static_cast<float>(seconds_at(last_ - time, outputs_->steps_per_second));
        const Particle& end = path.end;
        push(queue, event, time,
             {mul_add(mul_add(path.acceleration, 0.5F * ago, -end.velocity), ago, end.position),
              mul_add(path.acceleration, -ago, end.velocity)});
      }
    }
  }

  const EventOutputs* outputs_;
  uint64_t id_;
  Tick birth_;
  Tick first_;  // the particle's first and last ticks in this step
  Tick last_;
  bool dies_;
  bool counts_;
};

/// Begins a step for the particles of an emitter that has events.
SPINDRIFT_PORTABLE void begin_step_events(const EventOutputs& outputs, Moment moment, auto& packet) {
  each([](auto& counts) { counts.reported = counts.trail_ticks = counts.may_lay_trail = 0; }, packet.events);
  if (!outputs.wants_trails) return;
  for (const EventQueue& queue : outputs.queues) {
    if (queue.trigger != Trigger::trail) continue;
    // In floats, so it is conservative: it passes every particle that has an event in this step, and a few more.
    each(
        [step = moment.step, rate = static_cast<float>(kTicksPerStep / queue.trail_ticks),
         most = static_cast<float>(queue.max_events)](auto& counts, const auto& life) {
          const auto steps = life.steps_until(step);
          const auto events = (convert<float>(steps) + life.lead()) * rate;
          const auto slack = mul_add(events, 1e-6F, 4e-6F * rate);
          const auto latest = lesser(round_down(events + slack), most);
          counts.may_lay_trail |= choose(life.present() & (steps >= 0) & (latest >= events - rate - slack), 1, 0);
        },
        packet.events, std::as_const(packet.lives));
  }
}

/// A stage, which ends a step: the trails of the particles that hit nothing, and then the deaths of old age.
struct WriteStepEvents {
  const EventOutputs& outputs;
  Moment moment;
  bool may_have_deaths;

  SPINDRIFT_PORTABLE void operator()(auto& packet) const {
    if (outputs.wants_trails) lay_trails(packet);
    if (!may_have_deaths) return;
    const auto dying =
        map([now = moment](const auto& life) { return life.present() & !now.outlived_by(life); }, packet.lives);
    if (outputs.wants_deaths) {
      one_by_one(
          dying,
          [&](const Particle& particle, const Life& life, IdBlock block) {
            EventWriter(outputs, moment, life, block).died(particle);
          },
          std::as_const(packet.particles), std::as_const(packet.lives), std::as_const(packet.blocks));
    }
    each([](auto& life, auto dies) { life.lifetime = choose(dies, -kInfinity, life.lifetime); }, packet.lives, dying);
  }

 private:
  SPINDRIFT_PORTABLE void lay_trails(const auto& packet) const {
    const auto due =
        map([](const auto& life,
               const auto& counts) { return life.present() & (counts.may_lay_trail != 0) & (counts.trail_ticks == 0); },
            packet.lives, packet.events);
    one_by_one(
        due,
        [&](const Particle& particle, const Life& life, IdBlock block, float time, const Particle& start) {
          EventWriter(outputs, moment, life, block)
              .flew({}, {particle, flight_from(start, particle, time).acceleration});
        },
        packet.particles, packet.lives, packet.blocks, packet.seconds, packet.starts);
  }
};

}  // namespace spindrift::kernels
