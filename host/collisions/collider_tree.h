// Finds the colliders near a particle, in a list too long to test each one.
#pragma once

#include "host/device/arena.h"
#include "kernels/collisions/collider_list.h"
#include "kernels/collisions/colliders.h"
#include "spindrift/colliders.h"

namespace spindrift {

/// A Collider's `bounds` and `bend`, over all steps.
struct ColliderSpan {
  kernels::Box bounds;
  float bend;
};

/// Endless for one that the caller moves.
ColliderSpan span_of(const Collider& keys, const kernels::ColliderSource& lowered, double step_seconds);

/// Null if too few are bounded for a tree to pay.
const kernels::ColliderTree* upload_collider_tree(Arena& arena, std::span<const ColliderSpan> colliders);

/// An upper bound on its device memory.
size_t collider_tree_bytes(size_t colliders);

}  // namespace spindrift
