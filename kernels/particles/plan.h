// The small kernels that ready a pass: they move the clocks and resolve what is animated.
#pragma once

#include <cstring>

#include "kernels/particles/program.h"

namespace spindrift::kernels {

/// One launch's worth of time. It is all relative to the clock, so the same request can be replayed.
struct Pass {
  Step idle_steps = 0;  // skipped first: nothing that matters is alive in them
  int steps = 0;
  Step steps_to_goal = 0;   // after this pass
  int32_t shown_ticks = 0;  // of a partial step to show afterwards
  bool keeps_history = false;
};

/// One item for each emitter.
struct PlanPass {
  const Emitter* emitters;
  Progress* progresses;
  Pass pass;

  /// It reads nothing that a pass writes, so a GPU may do this while the last pass is still running.
  SPINDRIFT_PORTABLE Clock prepare(int64_t item) const {
    const Emitter& emitter = emitters[item];
    Clock progress = progresses[item];
    const Step from = progress.to + pass.idle_steps;
    const Step to = from + pass.steps;
    const Step goal = emitter.traced && pass.keeps_history ? to : to + pass.steps_to_goal;

    const Schedule& schedule = emitter.schedule;
    const int64_t born_by_from = pass.idle_steps == 0 ? progress.born_by_to : schedule.born_by(end_of(from));
    const int64_t born_by_to = to == progress.goal + 1 ? progress.born_by_next : schedule.born_by(end_of(to));
    progress.born_by_shown = pass.shown_ticks == 0 ? born_by_to : schedule.born_by(end_of(to) + pass.shown_ticks);
    progress.born_by_from = born_by_from;
    progress.born_by_to = born_by_to;

    // The ring is always a step ahead, so that showing a partial step never has to turn it.
    progress.born_by_next = schedule.born_by(end_of(goal + 1));
    const int64_t chunks = (progress.born_by_next * emitter.descendants + kChunkSize - 1) / kChunkSize;
    progress.newest_chunk = chunks - 1;
    progress.newest_place = static_cast<int>((chunks + emitter.ring - 1) % emitter.ring);
    progress.from = from;
    progress.to = to;
    progress.goal = goal;
    progress.shown_ticks = pass.shown_ticks;
    return progress;
  }

  SPINDRIFT_PORTABLE void operator()(int64_t item, const Clock& prepared) const {
    static_cast<Clock&>(progresses[item]) = prepared;
    progresses[item].children_previewed = 0;
  }
};

/// One item for each emitter and step of the pass.
struct PlanSteps {
  const Emitter* emitters;
  const Progress* progresses;
  int steps;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    const Emitter& emitter = emitters[item / steps];
    const auto row = static_cast<int>(item % steps);
    if (row > 0 && !emitter.animated) return;
    const Step before = progresses[item / steps].from + row;
    const double start = emitter.seconds_at(end_of(before));
    const double end = emitter.seconds_at(end_of(before + 1));

    StepPlan& plan = emitter.plans[row];
    plan.flow = {};
    for (int& count : plan.kicks_of_kind) count = 0;
    Force* next = plan.kicks;
    for (const ForceSource& source : emitter.forces) {
      if (resolve(source, (start + end) / 2, *next, plan.flow)) ++plan.kicks_of_kind[next++->law.kind()];
    }
    plan.half_step = plan.flow.over(0.5F * emitter.step_seconds);

    for (int index = 0; index < emitter.colliders.size; ++index) {
      Collider& collider = plan.colliders[index] = emitter.colliders[index].collider;
      collider.pose = emitter.colliders[index].path.over(start, end);
      if (collider.mesh != nullptr) collider.earlier = emitter.colliders[index].path.before(start, end);
      collider.extent += magnitudes(collider.pose.position);
      collider.shape.visit([&](auto& shape) { shape.place(collider.pose); });
    }
  }

  /// Sets `force` as it is at `time`. Returns whether it is left to kick, and has not joined the flow.
  SPINDRIFT_PORTABLE static bool resolve(const ForceSource& source, double time, Force& force, Flow& flow) {
    force = source.force;
    for (const Binding& binding : source.bindings) {
      const vec3 value = binding.track.at(time).value;
      memcpy(reinterpret_cast<char*>(&force) + binding.offset, &value, binding.components * sizeof(float));
    }
    bool kicks = true;
    force.law.visit([&]<class Law>(Law& law) {
      if constexpr (requires { law.prepare(time); }) law.prepare(time);
      if constexpr (kJoinsFlow<Law>) {
        kicks = force.falloff.confines();
        if (!kicks) law.join(flow);
      }
    });
    return kicks;
  }
};

/// One item for each chunk of a ring.
struct ClearChunks {
  ChunkHeader* headers;
  uint16_t emitter;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const { headers[item] = {-1, 0, 0, 0, 0, emitter, false}; }
};

/// One item for each entry of a log. A partial step's events are shown, and must not happen twice.
struct ForgetPreviewedEvents {
  Tick* times;
  const Progress* progress;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    if (times[item] > end_of(progress->to)) times[item] = -kNever;
  }
};

}  // namespace spindrift::kernels
