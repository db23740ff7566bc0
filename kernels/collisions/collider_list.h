#pragma once

#include "kernels/geometry/box_tree.h"
#include "kernels/maths/step_list.h"

namespace spindrift::kernels {

struct Collider;

/// A hierarchy over a long list of colliders. Its boxes hold each one at all times, so it is never refitted.
struct ColliderTree {
  BoxTree tree;
  const uint32_t* members;  // indices in the list, in the order of the leaves
  float bend;               // the most that any has, of those whose boxes are finite
};

/// The colliders that an emitter meets, in the order of the scene.
struct ColliderList : StepList<Collider> {
  const ColliderTree* tree = nullptr;  // null for a short list
  /// Whether it pays to find the box round a thread's chords, and skip the colliders that are clear of it.
  bool tests_bounds = false;

  SPINDRIFT_PORTABLE ColliderList in_row(int step) const { return {StepList::in_row(step), tree, tests_bounds}; }
};

}  // namespace spindrift::kernels
