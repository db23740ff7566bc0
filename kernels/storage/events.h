// Events, from the pass that finds them to whatever follows from them.
//
// Threads append to a queue in any order. That cannot change a result, since an event has its children's ids and exact
// time in it, and whatever shows particles puts them in order of id.
#pragma once

#include "kernels/device/deferred.h"
#include "kernels/storage/particle.h"
#include "kernels/storage/state.h"

namespace spindrift::kernels {

enum class Trigger : uint8_t { death, collision, trail };

struct ParentEvent {
  Tick time;
  uint64_t number;  // the parent's id times `max_events`, plus its events before this one
  Particle state;
};

/// What the particles of one emitter leave for one sub-emitter in one pass.
struct EventQueue {
  ParentEvent* events;
  EmitterState* child;
  double trail_ticks;  // between events
  uint32_t capacity;
  int max_events;
  int children;  // for each event
  Trigger trigger;

  /// The children of the events that are in it.
  SPINDRIFT_PORTABLE uint64_t births() const {
    SPINDRIFT_ASSERT(child->queued <= capacity);
    return uint64_t{lesser(child->queued, capacity)} * children;
  }

  SPINDRIFT_PORTABLE void push(const ParentEvent& event) const {
    if (child->is_replay) return;
    if (event.time <= child->first_birth) return deferred_add(child->totals.born, children);
    deferred_append(events, child->queued, capacity, event);
  }
};

/// An event for the caller. It has the layout of the library's Event.
struct Report {
  double time;
  uint64_t id;
  Particle state;
  uint32_t trigger;
};

struct ReportList {
  Report* reports = nullptr;
  uint32_t* happened = nullptr;
  uint32_t capacity = 0;
  int collisions_in_step = 0;  // of one particle; 0 if collisions are not listed
  bool lists_deaths = false;

  SPINDRIFT_PORTABLE void push(const Report& report) const { deferred_append(reports, *happened, capacity, report); }
};

/// Everything that hears of one emitter's events.
struct EventOutputs {
  Span<const EventQueue> queues;
  ReportList list;
  EmitterState* state = nullptr;
  double steps_per_second = 0;
  int most_collisions = 0;    // that give any sub-emitter births
  int collisions_column = 0;  // the attribute that counts them
  bool wants_deaths = false;
  bool wants_trails = false;

  SPINDRIFT_PORTABLE bool wants_collisions() const { return most_collisions > 0 || list.collisions_in_step > 0; }
  SPINDRIFT_PORTABLE bool any() const { return queues.size > 0 || list.reports != nullptr; }
};

}  // namespace spindrift::kernels
