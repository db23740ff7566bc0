// How long a scene lasts, when it is steady, and how to cut its births down to one period of a loop.
#pragma once

#include "spindrift/scene.h"

namespace spindrift {

struct Steadiness {
  double births_from = 0;    // when births have reached their lasting pattern, and one-off particles have died
  double full_from = 0;      // when the particles of that pattern have built up too
  double longest_chain = 0;  // seconds from a birth to the death of all that descend from it
  bool has_history = false;
};
/// The scene's meshes must be loaded.
Steadiness steadiness_of(const Scene& scene);

struct Runtime {
  double longest_chain = 0;  // the sum of the finite lifetimes down a chain of sub-emitters
  /// When every finite emitter's particles have died, and every endless emitter has run for one chain of lifetimes
  /// after `from`.
  double end = 0;
  bool is_sustained = false;  // some emitter never stops, or its rate outlasts its chain
};
Runtime runtime_of(const Scene& scene, double from);

/// Leaves only the births from `start` up to, and not including, `end`. No emitter may have a prewarm.
void keep_births_between(Scene& scene, double start, double end);

}  // namespace spindrift
