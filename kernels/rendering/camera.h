// From draw records in the world to sprites on the screen.
#pragma once

#include "kernels/looks/records.h"
#include "kernels/rendering/outline.h"

namespace spindrift::kernels {

/// How an emitter's sprites are oriented, and what culling needs to draw small ones without the tiled rasteriser.
struct SpriteSetup {
  enum class Align : uint8_t { camera, velocity, axis };

  Align align;
  bool meets_meshes;  // the scene has meshes, which may hide one end of a sprite and not the other
  float aspect;
  float stretch;
  float brightest;  // the most light that one pixel of one sprite can have
  /// The image's mean colour, if it is unlit and has a single frame. Otherwise the alpha is negative.
  vec4 mean;
  vec3 color_add;  // premultiplied by the alpha of `mean`
  vec4 peak_color;
  float intensity;
  float sharpness;
};

template <class Real>
struct ProjectedPoint {
  Vec2<Real> centre;
  Real distance;
  Real scale;  // pixels per metre at that distance; 0 if it is clipped
};

/// Where a record lies on the screen, with the members of a Sprite. One that cannot be seen has a width of 0.
template <class Real>
struct PlacedOf {
  Vec2<Real> centre;
  Vec2<Real> pixels;
  Real distance;
  Vec2<Real> up;
  Real lean;
  Real shown;
};
using Placed = PlacedOf<float>;

SPINDRIFT_PORTABLE Sprite sprite_of(const Placed& placed, const DrawRecord& record) {
  const uint32_t up = (rounded_bits(placed.up.x, 32767) & 0xFFFFU) | rounded_bits(placed.up.y, 32767) << 16;
  return {placed.centre, placed.pixels, placed.distance, up, record.color, record.cells, placed.lean, placed.shown};
}

struct Camera {
  vec3 origin;  // distances are measured from here
  vec3 right;
  vec3 up;
  vec3 forward;
  float focal;        // pixels in a metre, at a distance of 1 if there is perspective
  float perspective;  // 1 or 0
  float nearest;
  ivec2 size;

  template <class Real>
  SPINDRIFT_PORTABLE ProjectedPoint<Real> project(Vec3<Real> position) const {
    return project_seen(seen_from_eye(position - origin));
  }

  /// A sprite that faces the camera.
  template <class Real>
  SPINDRIFT_PORTABLE PlacedOf<Real> place(const DrawRecordOf<Real>& record, const SpriteSetup& setup) const {
    const ProjectedPoint<Real> spot = project(record.position);
    const Real width = size_in(record.size_angle) * spot.scale;
    const Vec2<Real> turn = turn_of(record);
    return finish<Real>({spot.centre, {width, width * setup.aspect}, spot.distance, {-turn.y, turn.x}, 0, 0});
  }

  /// Places a sprite aligned with a velocity or an axis: a strip in space whose width faces the camera. If any of it is
  /// in front of the eye, its far end is, so it is built from that end and clipped at the near plane or the picture's
  /// edge.
  template <class Real>
  SPINDRIFT_PORTABLE PlacedOf<Real> place(const DrawRecordOf<Real>& record, Vec3<Real> axis,
                                          const SpriteSetup& setup) const {
    const Vec3<Real> middle = seen_from_eye(record.position - origin);
    const Vec3<Real> upward = length_of(record, middle, seen_from_eye(axis), setup);
    const Real end_in_front = choose(upward.z < 0, 1.0F, -1.0F);  // the top or the bottom
    const Vec3<Real> nearing = upward * end_in_front;
    const Vec3<Real> far_end = mul_add(nearing, -0.5F, middle);
    const Heading<Real> heading = heading_of(middle, nearing);

    const Real edge = (fabsf(heading.way.x) * size.x + fabsf(heading.way.y) * size.y) / 2 + 2;
    const auto past_edge = [&](Vec3<Real> point) {
      return focal * (point.x * heading.way.x + point.y * heading.way.y) - edge * shrinkage_at(point.z);
    };
    const auto share_before = [](Real at_far_end, Real at_near_end) {
      return saturate(choose(at_near_end > 0, at_far_end / lesser(at_far_end - at_near_end, -kTiny), 1));
    };
    const Real shown = lesser(share_before(nearest - far_end.z, nearest - (far_end.z + nearing.z)),
                              share_before(past_edge(far_end), past_edge(far_end + nearing)));

    const ProjectedPoint<Real> start = project_seen(far_end);
    const Real span = nearing.z * shown;
    const Real near_scale = focal / shrinkage_at(greater(far_end.z + span, nearest));
    const Real height = heading.length * shown * start.scale * near_scale / focal;
    const Real widest = size_in(record.size_angle) * near_scale;
    const Real narrowest = size_in(record.size_angle) * start.scale;
    // Ignore a tilt in depth that moves nothing by half a pixel.
    const Real pixels = greater(widest, height);
    const Bool<Real> shows_lean = (pixels * (near_scale - start.scale) > 0.5F * near_scale) | (shown < 1) |
                                  (setup.meets_meshes & (span * near_scale < -0.5F));
    const Bool<Real> leans = shows_lean & (pixels >= kSmallestTurned);
    return finish<Real>({start.centre + heading.way * (height / 2),
                         {choose(leans, widest, (widest + narrowest) / 2), height},
                         mul_add(nearing.z, (shown - 1) / 2, middle.z),
                         heading.way * end_in_front,
                         span * end_in_front,
                         choose(leans, shown * end_in_front, 0)});
  }

 private:
  /// Sprites smaller than this, in pixels, are drawn upright: the rotation would not show, and only an upright square's
  /// coverage sums to its exact area.
  static constexpr float kSmallestTurned = 1.5F;

  /// The direction of a 3D line on the screen, which is the same all along it.
  template <class Real>
  struct Heading {
    Vec2<Real> way;
    Real length;  // a segment's length on screen, times `shrinkage_at` each of its ends, over the focal length
  };

  template <class Real>
  SPINDRIFT_PORTABLE static Vec2<Real> turn_of(const DrawRecordOf<Real>& record) {
    return on_circle(turns_in(record.size_angle));
  }

  template <class Real>
  SPINDRIFT_PORTABLE Vec3<Real> seen_from_eye(Vec3<Real> way) const {
    return {dot(way, right), dot(way, up), dot(way, forward)};
  }
  template <class Real>
  SPINDRIFT_PORTABLE Real shrinkage_at(Real distance) const {
    return mul_add(perspective, distance, 1 - perspective);
  }

  template <class Real>
  SPINDRIFT_PORTABLE ProjectedPoint<Real> project_seen(Vec3<Real> point) const {
    const Bool<Real> in_range = (point.z >= nearest) & (point.z <= 1e30F);
    const Real scale = choose(in_range, focal / shrinkage_at(point.z), 0);
    return {Vec2<Real>(point.x, point.y) * scale + vec2(size) * 0.5F, point.z, scale};
  }

  template <class Real>
  SPINDRIFT_PORTABLE Heading<Real> heading_of(Vec3<Real> point, Vec3<Real> step) const {
    const Vec2<Real> way =
        Vec2<Real>(step.x, step.y) * shrinkage_at(point.z) - Vec2<Real>(point.x, point.y) * (perspective * step.z);
    const Real length = lesser(sqrtf(way.x * way.x + way.y * way.y), 1e18F);
    return {choose(length > 1e-15F, way / length, vec2(0, 1)), length};
  }

  /// The vector from a sprite's bottom to its top, in eye space.
  template <class Real>
  SPINDRIFT_PORTABLE Vec3<Real> length_of(const DrawRecordOf<Real>& record, Vec3<Real> middle, Vec3<Real> axis,
                                          const SpriteSetup& setup) const {
    const Real own_length = size_in(record.size_angle) * setup.aspect;
    // A sprite flying straight at the eye keeps its unstretched length on the screen, so that it does not vanish.
    const Vec3<Real> stretched = mul_add(axis, setup.stretch, Vec3<Real>(heading_of(middle, axis).way * own_length, 0));
    const Vec3<Real> unturned =
        choose(Bool<Real>(setup.align == SpriteSetup::Align::velocity), stretched, axis * own_length);

    // The sprite's angle rotates only the component across the line of sight. `pivot` bounds the slope of that line for
    // a sprite that is level with the eye.
    const Real pivot = greater(greater(middle.z, fabsf(unturned.z) / 2), kTiny);
    const Vec2<Real> off =
        Vec2<Real>(unturned.x, unturned.y) - Vec2<Real>(middle.x, middle.y) * (perspective * unturned.z / pivot);
    const Vec2<Real> turn = turn_of(record);
    return unturned + Vec3<Real>(off * (turn.x - 1) + Vec2<Real>(-off.y, off.x) * turn.y, 0);
  }

  /// Limits a sprite's size, and sets its width to 0 if it is off screen.
  template <class Real>
  SPINDRIFT_PORTABLE PlacedOf<Real> finish(PlacedOf<Real> placed) const {
    const Bool<Real> has_area = (placed.pixels.x > 0) & (placed.pixels.y > 0);
    placed.pixels = {lesser(placed.pixels.x, 1e6F), clamped(placed.pixels.y, 0.0F, 1e6F)};
    placed.up = choose(greater(placed.pixels.x, placed.pixels.y) < kSmallestTurned, vec2(0, 1), placed.up);
    const Bool<Real> is_seen = has_area & OutlineOf<Real>::of(placed.centre, placed.up, placed.pixels).meets(size);
    placed.pixels.x = choose(is_seen, placed.pixels.x, 0);
    return placed;
  }
};

}  // namespace spindrift::kernels
