// A mesh as a collider. It has no inside, so particles are kept a little way off its triangles, on the side that
// they came from, and rounding can never make that side doubtful.
#pragma once

#include "kernels/meshes/triangle_tree.h"

namespace spindrift::kernels {

/// The start and the end of a chord, each as the share of the step that is still to come.
struct StepSpan {
  float start;
  float end;
};

struct MeshShell {
  TriangleTree tree;  // in the collider's own frame
  float radius;       // of the particles
  float most_play;    // that turning may add to it
  /// For each triangle, how many particles have settled on it. Null where none do.
  uint64_t* landings;

  SPINDRIFT_PORTABLE TriangleTree::Hit sweep(const Collider& collider, vec3 from, vec3 to, StepSpan span) const {
    float play = 0;
    if (collider.surface.moves) {
      const vec3 first = travel_of(collider, from);
      const vec3 last = travel_of(collider, to);
      // A point between the ends is carried to within half of this from the carried chord.
      play = lesser(length(last - first) / 2, most_play);
      from = mul_add(first, span.start, from);
      to = mul_add(last, span.end, to);
    }
    const Pose& pose = collider.pose;
    const float size = greater(greater(collider.extent.x, collider.extent.y), collider.extent.z);
    const float least = (size + length(to - from) / 8) * kLeastThickness;
    TriangleTree::Hit hit =
        tree.sweep<false>(pose.rotation.turn_back(from - pose.position), pose.rotation.turn_back(to - pose.position),
                          radius + least + play, size * (kLeastThickness / 16));
    hit.touch.normal = pose.rotation.turn(hit.touch.normal);
    return hit;
  }

  /// Where a point ends up that keeps its place on the mesh.
  SPINDRIFT_PORTABLE static vec3 ride(const Collider& collider, vec3 point, StepSpan span) {
    if (!collider.surface.moves) return point;
    const vec3 carried = mul_add(travel_of(collider, point), span.start, point);
    for (int round = 0; round < 8; ++round) point = mul_add(travel_of(collider, point), -span.end, carried);
    return point;
  }

 private:
  /// How far the whole step takes a point of the mesh. A tangent would stray by more than the shell is thick.
  SPINDRIFT_PORTABLE static vec3 travel_of(const Collider& collider, vec3 point) {
    const vec3 local = collider.earlier.rotation.turn_back(point - collider.earlier.position);
    return collider.pose.rotation.turn(local) + collider.pose.position - point;
  }
};

}  // namespace spindrift::kernels
