// A mesh as a collider. It has no inside, so particles are kept slightly off its triangles, on the side that they came
// from, far enough that rounding cannot flip the side.
#pragma once

#include "kernels/collisions/colliders.h"
#include "kernels/geometry/triangle_tree.h"

namespace spindrift::kernels {

/// When a chord starts and ends, each as the fraction of the step that remains.
struct StepSpan {
  float start;
  float end;
};

struct MeshShell {
  TriangleTree tree;      // in the collider's own frame
  float radius;           // of the particles
  float rotation_margin;  // the most that the mesh's rotation may add to that radius
  /// For each triangle, how many particles have settled on it. Null where none do.
  uint64_t* landings;

  SPINDRIFT_SCALAR TriangleTree::Hit sweep(const Collider& collider, vec3 from, vec3 to, StepSpan span) const {
    float play = 0;
    if (collider.surface.moves) {
      const vec3 first = travel_of(collider, from);
      const vec3 last = travel_of(collider, to);
      // Rotation bends the path relative to the mesh. Widen the sweep by the most that it can stray from the chord.
      play = lesser(length(last - first) / 2, rotation_margin);
      from = mul_add(first, span.start, from);
      to = mul_add(last, span.end, to);
    }
    const Pose& pose = collider.pose;
    const float size = greater(greater(collider.extent.x, collider.extent.y), collider.extent.z);
    const float least = (size + length(to - from) / 8) * kLeastThickness;
    TriangleTree::Hit hit =
        tree.sweep(pose.rotation.turn_back(from - pose.position), pose.rotation.turn_back(to - pose.position),
                   radius + least + play, size * (kLeastThickness / 16));
    hit.touch.normal = pose.rotation.turn(hit.touch.normal);
    return hit;
  }

  /// Where `point` ends up if it moves rigidly with the mesh over `span`.
  SPINDRIFT_SCALAR static vec3 ride(const Collider& collider, vec3 point, StepSpan span) {
    if (!collider.surface.moves) return point;
    const vec3 carried = mul_add(travel_of(collider, point), span.start, point);
    for (int round = 0; round < 8; ++round) point = mul_add(travel_of(collider, point), -span.end, carried);
    return point;
  }

 private:
  /// The exact displacement of a point of the mesh over the step. Extrapolating its velocity would be off by more than
  /// the shell's thickness.
  SPINDRIFT_PORTABLE static vec3 travel_of(const Collider& collider, vec3 point) {
    const vec3 local = collider.earlier.rotation.turn_back(point - collider.earlier.position);
    return collider.pose.rotation.turn(local) + collider.pose.position - point;
  }
};

}  // namespace spindrift::kernels
