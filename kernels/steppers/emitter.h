// An emitter as the kernels read it: flat, plain data in the device's memory.
#pragma once

#include "kernels/collisions/collider_list.h"
#include "kernels/emission/birth_parameters.h"
#include "kernels/emission/schedule.h"
#include "kernels/forces/flow.h"
#include "kernels/forces/force_list.h"
#include "kernels/looks/style.h"
#include "kernels/storage/events.h"
#include "kernels/storage/pool.h"

namespace spindrift::kernels {

/// What acts on an emitter's particles.
struct Environment {
  StepList<StepFlow> flow;  // one entry
  ForceList kicks;
  ColliderList colliders;
};

struct alignas(16) Emitter {
  uint64_t key = 0;
  Uniform<float> lifetime;  // steps
  float step_seconds = 0;
  int first_batch = 0;
  Pool pool;
  Environment environment{};
  Style style;
  Schedule schedule;                   // with no births, for a sub-emitter
  const EventQueue* source = nullptr;  // for a sub-emitter
  BirthParameters births;
  EventOutputs events;

  Step life_steps = 0;        // no particle lives longer
  Step descendant_steps = 0;  // nor does any descendant outlive it by more
  /// When totals are kept, every particle is simulated to its death, even one that is never shown.
  bool is_traced = false;
  /// Its particles have events or settle, so one must stop at the moment that it dies.
  bool stops_at_death = false;
  /// Another stepper takes its whole steps, and the pass only shows it.
  bool is_only_shown = false;

  // Every id is below the root's count of births times `descendants`. `end_rank` is the rank of that bound.
  const Clock* root = nullptr;
  uint64_t descendants = 1;
  uint64_t end_rank = 0;

  SPINDRIFT_PORTABLE float lifetime_from(RandomGenerator random) const {
    return lifetime.at(random.uniform(RandomStream::lifetime));
  }
};

}  // namespace spindrift::kernels
