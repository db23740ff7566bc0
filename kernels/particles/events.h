// Notes what happens to one particle, for the sub-emitters that are born of it. Every event has its own
// entry in the log, so nothing is counted out between threads and nothing can be lost.
#pragma once

#include "kernels/particles/bounce.h"
#include "kernels/particles/moment.h"

namespace spindrift::kernels {

class EventWriter {
 public:
  SPINDRIFT_PORTABLE EventWriter(const Site& site, Moment moment, const auto& life)
      : emitter_(&site.emitter),
        progress_(&site.progress),
        slot_(site.slot_of(life)),
        birth_(life.birth(moment.step)),
        first_(greater(end_of(moment.step - 1) + greater(moment.substep_start, 0) + 1, birth_)),
        last_(greater(end_of(moment.step) - nearest_tick(moment.idle_steps(life) * kTicksPerStep), first_)),
        dies_(!moment.outlived_by(life)),
        counts_(moment.counts()) {}

  /// The particle has flown freely to where it is. Lays the step's trail.
  SPINDRIFT_SELDOM void flew(Particle particle, vec3 acceleration) const {
    for (const EventLog& log : emitter_->logs) {
      if (log.trigger == EventLog::Trigger::trail) lay_trail(log, first_, particle, acceleration, true);
    }
  }

  /// The particle has hit `surface`, and flown on to where it is unless that killed it.
  SPINDRIFT_SELDOM void hit(Particle particle, vec3 acceleration, Impact impact, Surface surface) const {
    const double ticks_left = impact.seconds_left * emitter_->steps_per_second * kTicksPerStep;
    const Tick time = greater(last_ - nearest_tick(ticks_left), first_);
    const Particle struck{impact.position, mul_add(acceleration, -impact.seconds_left, particle.velocity)};
    const bool collides = surface.kills ? !surface.is_horizon : impact.is_collision != 0;
    for (const EventLog& log : emitter_->logs) {
      if (log.trigger == EventLog::Trigger::trail) lay_trail(log, time + 1, particle, acceleration, !surface.kills);
      if (log.trigger == EventLog::Trigger::death && surface.kills) write(log, 0, time, struck);
      if (log.trigger == EventLog::Trigger::collision && collides) write_next(log, time, struck);
    }
  }

  SPINDRIFT_SELDOM void died(Particle particle) const {
    for (const EventLog& log : emitter_->logs) {
      if (log.trigger == EventLog::Trigger::death) write(log, 0, last_, particle);
    }
  }

 private:
  SPINDRIFT_PORTABLE void write(const EventLog& log, int event, Tick time, const Particle& state) const {
    log.times[slot_ * log.max_events + event] = time;
    log.states[slot_ * log.max_events + event] = state;
    log.latest_passes[slot_ / kChunkSize] = progress_->to + (counts_ ? 0 : 1);
  }

  SPINDRIFT_PORTABLE void write_next(const EventLog& log, Tick time, const Particle& state) const {
    int event = 0;
    while (event < log.max_events && log.times[slot_ * log.max_events + event] >= birth_) ++event;
    if (event < log.max_events) {
      write(log, event, time, state);
    } else if (counts_) {
      add_to_total(progress_->events_past_limit, 1);
    }
  }

  /// Writes the trail from `since` on, along the parabola that ends at the particle, or else erases it.
  SPINDRIFT_PORTABLE void lay_trail(const EventLog& log, Tick since, const Particle& particle, vec3 acceleration,
                                    bool survives) const {
    const double behind = static_cast<double>(since - 1 - birth_) / log.trail_ticks;
    for (auto event = static_cast<int>(clamped(behind, 0.0, 1.0 * log.max_events)); event < log.max_events; ++event) {
      const Tick time = birth_ + nearest_tick(event * log.trail_ticks);
      if (time > last_ || (dies_ && time == last_)) return;
      if (time < since) continue;
      const auto ago = static_cast<float>(emitter_->seconds_at(last_ - time));
      const vec3 position = mul_add(mul_add(acceleration, 0.5F * ago, -particle.velocity), ago, particle.position);
      write(log, event, survives ? time : -kNever, {position, mul_add(acceleration, -ago, particle.velocity)});
    }
  }

  const Emitter* emitter_;
  Progress* progress_;
  int64_t slot_;
  Tick birth_;
  Tick first_;  // the particle's first and last ticks in this step
  Tick last_;
  bool dies_;
  bool counts_;
};

}  // namespace spindrift::kernels
