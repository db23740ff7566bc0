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

struct ProjectedPoint {
  vec2 centre;
  float distance;
  float scale;  // pixels per metre at that distance; 0 if it is clipped
};

struct Camera {
  vec3 origin;  // distances are measured from here
  vec3 right;
  vec3 up;
  vec3 forward;
  float focal;        // pixels in a metre, at a distance of 1 if there is perspective
  float perspective;  // 1 or 0
  float nearest;
  ivec2 size;

  SPINDRIFT_PORTABLE ProjectedPoint project(vec3 position) const {
    return project_seen(seen_from_eye(position - origin));
  }

  /// A sprite that faces the camera. One that cannot be seen gets a width of 0.
  SPINDRIFT_PORTABLE Sprite place(const DrawRecord& record, const SpriteSetup& setup) const {
    const ProjectedPoint spot = project(record.position);
    const float width = size_in(record.size_angle) * spot.scale;
    const vec2 turn = turn_of(record);
    return finish(record, {spot.centre, {width, width * setup.aspect}, spot.distance, 0, 0, 0, 0, 0},
                  {-turn.y, turn.x});
  }

  /// Places a sprite aligned with a velocity or an axis: a strip in space whose width faces the camera. If any of it is
  /// in front of the eye, its far end is, so it is built from that end and clipped at the near plane or the picture's
  /// edge.
  SPINDRIFT_PORTABLE Sprite place(const DrawRecord& record, vec3 axis, const SpriteSetup& setup) const {
    const vec3 middle = seen_from_eye(record.position - origin);
    const vec3 upward = length_of(record, middle, seen_from_eye(axis), setup);
    const float end_in_front = upward.z < 0 ? 1.0F : -1.0F;  // the top or the bottom
    const vec3 nearing = upward * end_in_front;
    const vec3 far_end = mul_add(nearing, -0.5F, middle);
    const Heading heading = heading_of(middle, nearing);

    const float edge = (fabsf(heading.way.x) * size.x + fabsf(heading.way.y) * size.y) / 2 + 2;
    const auto past_edge = [&](vec3 point) {
      return focal * (point.x * heading.way.x + point.y * heading.way.y) - edge * shrinkage_at(point.z);
    };
    const auto share_before = [](float at_far_end, float at_near_end) {
      return saturate(at_near_end > 0 ? at_far_end / lesser(at_far_end - at_near_end, -kTiny) : 1);
    };
    const float shown = lesser(share_before(nearest - far_end.z, nearest - (far_end.z + nearing.z)),
                               share_before(past_edge(far_end), past_edge(far_end + nearing)));

    const ProjectedPoint start = project_seen(far_end);
    const float span = nearing.z * shown;
    const float near_scale = focal / shrinkage_at(greater(far_end.z + span, nearest));
    const float height = heading.length * shown * start.scale * near_scale / focal;
    const float widest = size_in(record.size_angle) * near_scale;
    const float narrowest = size_in(record.size_angle) * start.scale;
    // Ignore a tilt in depth that moves nothing by half a pixel.
    const float pixels = greater(widest, height);
    const bool shows_lean = (pixels * (near_scale - start.scale) > 0.5F * near_scale) | (shown < 1) |
                            (setup.meets_meshes & (span * near_scale < -0.5F));
    const bool leans = shows_lean & (pixels >= kSmallestTurned);
    return finish(record,
                  {start.centre + heading.way * (height / 2),
                   {leans ? widest : (widest + narrowest) / 2, height},
                   mul_add(nearing.z, (shown - 1) / 2, middle.z),
                   0,
                   0,
                   0,
                   span * end_in_front,
                   leans ? shown * end_in_front : 0},
                  heading.way * end_in_front);
  }

 private:
  /// Sprites smaller than this, in pixels, are drawn upright: the rotation would not show, and only an upright square's
  /// coverage sums to its exact area.
  static constexpr float kSmallestTurned = 1.5F;

  /// The direction of a 3D line on the screen, which is the same all along it.
  struct Heading {
    vec2 way;
    float length;  // a segment's length on screen, times `shrinkage_at` each of its ends, over the focal length
  };

  SPINDRIFT_PORTABLE static vec2 turn_of(const DrawRecord& record) { return on_circle(turns_in(record.size_angle)); }

  SPINDRIFT_PORTABLE vec3 seen_from_eye(vec3 way) const { return {dot(way, right), dot(way, up), dot(way, forward)}; }
  SPINDRIFT_PORTABLE float shrinkage_at(float distance) const {
    return mul_add(perspective, distance, 1 - perspective);
  }

  SPINDRIFT_PORTABLE ProjectedPoint project_seen(vec3 point) const {
    const bool in_range = (point.z >= nearest) & (point.z <= 1e30F);
    const float scale = in_range ? focal / shrinkage_at(point.z) : 0;
    return {vec2(point.x, point.y) * scale + vec2(size) * 0.5F, point.z, scale};
  }

  SPINDRIFT_PORTABLE Heading heading_of(vec3 point, vec3 step) const {
    const vec2 way = vec2(step.x, step.y) * shrinkage_at(point.z) - vec2(point.x, point.y) * (perspective * step.z);
    const float length = lesser(sqrtf(way.x * way.x + way.y * way.y), 1e18F);
    return {choose(length > 1e-15F, way / length, vec2(0, 1)), length};
  }

  /// The vector from a sprite's bottom to its top, in eye space.
  SPINDRIFT_PORTABLE vec3 length_of(const DrawRecord& record, vec3 middle, vec3 axis, const SpriteSetup& setup) const {
    const float own_length = size_in(record.size_angle) * setup.aspect;
    // A sprite flying straight at the eye keeps its unstretched length on the screen, so that it does not vanish.
    const vec3 stretched = mul_add(axis, setup.stretch, vec3(heading_of(middle, axis).way * own_length, 0));
    const vec3 unturned = choose(setup.align == SpriteSetup::Align::velocity, stretched, axis * own_length);

    // The sprite's angle rotates only the component across the line of sight. `pivot` bounds the slope of that line for
    // a sprite that is level with the eye.
    const float pivot = greater(greater(middle.z, fabsf(unturned.z) / 2), kTiny);
    const vec2 off = vec2(unturned.x, unturned.y) - vec2(middle.x, middle.y) * (perspective * unturned.z / pivot);
    const vec2 turn = turn_of(record);
    return unturned + vec3(off * (turn.x - 1) + vec2(-off.y, off.x) * turn.y, 0);
  }

  /// Completes a placed sprite with its up direction, colour and frames, and sets its width to 0 if it is off screen.
  SPINDRIFT_PORTABLE Sprite finish(const DrawRecord& record, const Sprite& placed, vec2 top) const {
    const vec2 pixels(lesser(placed.pixels.x, 1e6F), clamped(placed.pixels.y, 0.0F, 1e6F));
    top = choose(greater(pixels.x, pixels.y) < kSmallestTurned, vec2(0, 1), top);
    const Outline outline{placed.centre, top, (vec2(greater(pixels.x, 1.0F), greater(pixels.y, 1.0F)) + 1.0F) * 0.5F};
    const bool seen = outline.meets({0, 0}, size) & (placed.pixels.x > 0) & (placed.pixels.y > 0);
    const uint32_t top_bits = (rounded_bits(top.x, 32767) & 0xFFFFU) | rounded_bits(top.y, 32767) << 16;
    return {placed.centre,   {seen ? pixels.x : 0, pixels.y},
            placed.distance, top_bits,
            record.color,    record.cells,
            placed.lean,     placed.shown};
  }
};

}  // namespace spindrift::kernels
