// A bounding-volume hierarchy of triangles, and the sweep of a ball against them.
#pragma once

#include "kernels/geometry/box_tree.h"
#include "kernels/geometry/sweeps.h"

namespace spindrift::kernels {

/// A two-sided triangle.
struct Triangle {
  vec3 a;
  vec3 b;
  vec3 c;
  vec3 normal;
  uint32_t number;  // in its mesh

  /// Where a ball first touches the face, an edge or a corner. The edges leave no crack between two triangles.
  /// `tie` is a distance just above rounding error. A ball whose centre starts within it of the plane, such as a
  /// particle born on the surface, counts as in front.
  SPINDRIFT_PORTABLE Touch sweep(vec3 from, vec3 to, float radius, float tie) const {
    const Touch miss{kInfinity, vec3(0), 0};
    const vec3 up = normal * sign_of(dot_add(from - a, normal, tie));
    const float start = dot(from - a, up) - radius;
    const float end = dot(to - a, up) - radius;
    if (lesser(start, end) >= 0) return miss;

    // The part of the chord that is within `radius` of the plane, and then the part of that over the face.
    const float entry = start > 0 ? start / (start - end) : 0;
    const float exit = end < -2 * radius ? (start + 2 * radius) / (start - end) : 1;
    const vec3 first = mul_add(to - from, entry, from);
    const vec3 last = mul_add(to - from, exit, from);
    float over = 0;
    float past = 1;
    bool out_of_reach = false;
    const auto clip = [&](vec3 tail, vec3 head) {
      const vec3 inward = direction_of(cross(normal, head - tail));
      const float at_first = dot_add(first - tail, inward, tie);
      const float at_last = dot_add(last - tail, inward, tie);
      if (at_first < 0) over = greater(over, at_last >= 0 ? at_first / (at_first - at_last) : kInfinity);
      if (at_first >= 0 && at_last < 0) past = lesser(past, at_first / (at_first - at_last));
      out_of_reach |= greater(at_first, at_last) < -radius;
    };
    clip(a, b), clip(b, c), clip(c, a);
    if (out_of_reach) return miss;
    const Touch face{over <= past && end < 0 ? mul_add(over, exit - entry, entry) : kInfinity, up, end};
    if (over == 0) return face;
    // A chord that comes over the face from the side meets an edge first, unless it only grazes it.
    const Touch edge = sweep_edges(from, to, radius);
    return edge.fraction <= face.fraction ? edge : face;
  }

 private:
  SPINDRIFT_PORTABLE Touch sweep_edges(vec3 from, vec3 to, float radius) const {
    Touch first{kInfinity, vec3(0), 0};
    for (int edge = 0; edge < 3; ++edge) {
      const vec3 tail = edge == 0 ? a : (edge == 1 ? b : c);
      const vec3 half = ((edge == 0 ? b : (edge == 1 ? c : a)) - tail) * 0.5F;
      const Touch touch = Capsule{tail + half, radius, direction_of(half), length(half)}.sweep(from, to);
      if (touch.fraction < first.fraction) first = touch;
    }
    return first;
  }
};

/// Tests balls that all start from one point against boxes.
template <class Real>
class SlabTest {
 public:
  SPINDRIFT_PORTABLE SlabTest(vec3 from, Vec3<Real> to, float radius)
      : pace_((to - Vec3<Real>(from))
                  .with(to, [](Real way, Real) { return 1 / choose(fabsf(way) < kTiny, kTiny, way); })),
        from_low_(from + radius),
        from_high_(from - radius) {}

  /// Whether it meets the box within that share of its way.
  SPINDRIFT_PORTABLE Bool<Real> crosses(const Box& box, float fraction) const {
    const Vec3<Real> low = Vec3<Real>(box.low - from_low_) * pace_;
    const Vec3<Real> high = Vec3<Real>(box.high - from_high_) * pace_;
    const Real entry = greatest_of(low.with(high, [](Real a, Real b) { return lesser(a, b); }));
    const Real exit = least_of(low.with(high, [](Real a, Real b) { return greater(a, b); }));
    return greater(entry, 0.0F) <= lesser(exit, fraction);
  }

 private:
  Vec3<Real> pace_;
  vec3 from_low_;
  vec3 from_high_;
};

struct TriangleTree {
  struct Hit {
    Touch touch;
    uint32_t triangle;
  };

  BoxTree tree;
  const Triangle* triangles = nullptr;
  float reach = 0;  // of the farthest corner from the origin

  /// The first hit along the chord.
  SPINDRIFT_PORTABLE Hit sweep(vec3 from, vec3 to, float radius, float tie) const {
    const SlabTest<float> slabs(from, to, radius + tie);
    Hit hit{{kInfinity, vec3(0), 0}, 0};
    tree.walk([&](uint32_t node) { return slabs.crosses(tree.boxes[node], lesser(hit.touch.fraction, 1.0F)); },
              [&](uint32_t index) {
                const Touch touch = triangles[index].sweep(from, to, radius, tie);
                if (touch.fraction < hit.touch.fraction) hit = {touch, triangles[index].number};
                return true;
              });
    return hit;
  }

  /// Which of the flagged chords hit nothing. They share one walk, so they should lie close together.
  template <class Real>
  SPINDRIFT_PORTABLE Bool<Real> are_clear(Bool<Real> is_open, vec3 from, const Vec3<Real>& to, float radius) const {
    const SlabTest<Real> slabs(from, to, radius);
    Bool<Real> in_node = false;
    tree.walk([&](uint32_t node) { return any(in_node = is_open & slabs.crosses(tree.boxes[node], 1)); },
              [&](uint32_t index) {
                one_by_one(
                    in_node & is_open,
                    [&](bool& is_clear, vec3 end) {
                      is_clear = !(triangles[index].sweep(from, end, radius, 0).fraction < kInfinity);
                    },
                    is_open, to);
                return any(is_open);
              });
    return is_open;
  }
};

/// The thinnest shell round a mesh, relative to the size of its coordinates: well above rounding error, but invisible.
constexpr float kLeastThickness = 0x1p-16F;

}  // namespace spindrift::kernels
