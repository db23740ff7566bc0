// A scene as the kernels read it: flat, plain data in the device's memory.
#pragma once

#include "kernels/meshes/shedding.h"
#include "kernels/particles/colliders.h"
#include "kernels/particles/flipbook.h"
#include "kernels/particles/forces.h"
#include "kernels/particles/paint.h"
#include "kernels/particles/schedule.h"

namespace spindrift::kernels {

/// The most steps in one launch. It bounds the table of animated steps, and the wait for a Ctrl-C.
constexpr int kMaxPassSteps = 128;

/// Everything that acts on one emitter's particles in one step, with all animation resolved.
struct alignas(16) StepPlan {
  Drift half_step;
  Flow flow;
  Span<Collider> colliders;
  Force* kicks;  // in order of kind
  int kicks_of_kind[Force::Laws::kKinds];
};

/// The plan of an emitter with Features::common, all in one piece. Only its noise changes from step to step.
struct CommonPlan {
  Drift half_step;
  Flow flow;
  Attractor attractor;
  Vortex vortex;
  Collider plane;
  int attractors;
  int vortices;
  int noises;
  int planes;
};

/// Writes a track's value into the force that it animates.
struct Binding {
  Track track;
  int offset;  // bytes
  int components;
};
struct ForceSource {
  Force force;
  Span<const Binding> bindings;
};
struct ColliderSource {
  Collider collider;  // in its own frame
  Path path;
};

/// How particles start.
struct Launch {
  Shape shape;
  Path path;
  Pose pose;  // where the path is not animated
  Uniform<vec3> velocity;
  Uniform<float> radial_speed;
  float spread_cap = 0;
  float inherit_velocity = 0;
  const Paint* paint = nullptr;        // if the shape gives its colours
  const Shedding* shedding = nullptr;  // if the shape is a mesh that a black hole tears
};

/// A curve is its first value plus one ramp for each later key, so that following it needs no search.
template <class T>
struct Curve {
  struct Ramp {
    T change;
    float start;
    float inverse_width;

    SPINDRIFT_PORTABLE T add_to(T value, float at) const {
      return mul_add(change, saturate((at - start) * inverse_width), value);
    }
  };

  T first{1};
  Ramp first_ramp{};
  Span<const Ramp> later_ramps;
};

/// How particles look.
struct alignas(16) Style {
  enum class Axis : uint8_t { none, velocity, fixed, random };

  Uniform<vec4> color;  // linear
  vec4 inverse_peak_color{1};
  Curve<vec4> color_over_life;
  Curve<vec4> color_by_speed;
  Uniform<float> size;
  Curve<float> size_over_life;
  Uniform<float> angle;  // turns
  Uniform<float> spin;   // turns a step
  Flipbook flipbook;
  vec3 fixed_axis{};
  Axis axis = Axis::none;
  bool color_varies = false;  // a plain colour is in `color_over_life`
  bool colors_by_speed = false;
  bool long_lived = false;  // ages need doubles
  uint32_t material = 0;
};

/// What the particles of one emitter leave for a sub-emitter: `max_events` entries for each slot of the
/// parent's ring. An entry is never cleared, since a time from an earlier lap is too old to match.
struct EventLog {
  enum class Trigger : uint8_t { death, collision, trail };

  Tick* times = nullptr;
  Particle* states = nullptr;
  Step* latest_passes = nullptr;  // for each chunk of the parent: a step that none of its events is after
  double trail_ticks = 0;         // between events
  int max_events = 0;
  int children = 0;  // for each event
  int parent_ring = 0;
  Trigger trigger = Trigger::death;

  /// Whether the chunk that holds the parents of a chunk of children has had an event after `step`. It may say so
  /// wrongly.
  SPINDRIFT_PORTABLE bool was_stirred(int64_t chunk_number, Step step) const {
    return latest_passes[chunk_number / (int64_t{max_events} * children) % parent_ring] > step;
  }
};

struct alignas(16) Emitter {
  uint64_t key = 0;
  Uniform<float> lifetime;  // steps
  float step_seconds = 0;
  int ring = 0;  // chunks
  int first_chunk = 0;
  int first_batch = 0;
  /// Every particle is followed to its death, even one that will not be seen.
  bool traced = false;
  /// Its particles give birth or settle, so one must stop at the moment that it dies.
  bool leaves_marks = false;
  bool animated = false;      // there is a plan for each step of a pass, and not one for all
  bool has_contacts = false;  // kernels/contacts/ takes its whole steps, and the pass only shows it
  StepPlan* plans = nullptr;
  Span<const EventLog> logs;  // one for each sub-emitter
  EventLog source;            // the parent's log, for a sub-emitter
  Style style;

  double steps_per_second = 0;
  Schedule schedule;        // for a sub-emitter, that of its first ancestor
  int64_t descendants = 1;  // ids for each of that ancestor's
  Launch launch;
  Span<const ForceSource> forces;  // in order of kind
  Span<const ColliderSource> colliders;

  SPINDRIFT_PORTABLE bool has_parent() const { return source.children > 0; }
  SPINDRIFT_PORTABLE double seconds_at(Tick tick) const {
    return static_cast<double>(tick) / (steps_per_second * kTicksPerStep);
  }
};

/// An emitter's clock, and the pass in hand. It is on the device, so a replayed graph moves on in time.
struct alignas(16) Clock {
  Step from;
  Step to;
  Step goal;  // where this run of passes ends; a particle that dies sooner need not be simulated
  int64_t newest_chunk;
  int64_t born_by_from;
  int64_t born_by_to;
  int64_t born_by_shown;
  int64_t born_by_next;  // the step after the goal
  int newest_place;      // in the ring
  int32_t shown_ticks;   // past the end of `to`

  /// How much older than the newest chunk is the one at a place in the ring.
  SPINDRIFT_PORTABLE int chunks_back(int place, int ring) const {
    return newest_place - place + (place > newest_place ? ring : 0);
  }
};

struct Progress : Clock {
  uint64_t children_born;
  uint64_t children_previewed;  // born in the partial step
  uint64_t escaped;             // ran off to infinity
  uint64_t events_past_limit;
};

}  // namespace spindrift::kernels
