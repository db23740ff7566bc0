// From draw records in the world to sprites on the screen.
#pragma once

#include "kernels/drawing/outline.h"
#include "kernels/particles/records.h"

namespace spindrift::kernels {

/// How an emitter's sprites lie, and whether they can skip the tiles.
struct Posture {
  enum class Align : uint8_t { camera, velocity, axis };

  Align align;
  float aspect;
  float stretch;
  float brightest;  // the most light that one pixel of one sprite can have
  /// The mean of an image that is the same in every frame and unlit. Its alpha is negative for any other.
  vec4 mean;
  vec3 color_add;  // times that alpha
  vec4 peak_color;
  float intensity;
  float sharpness;
};

struct Sighting {
  vec2 centre;
  float distance;
  float scale;  // pixels in a metre there; 0 outside the range of distances
};

struct Lens {
  vec3 eye;
  vec3 right;
  vec3 up;
  vec3 forward;
  float focal;        // pixels in a metre, at a distance of 1 if there is perspective
  float perspective;  // 1 or 0
  float nearest;
  float farthest;
  glm::ivec2 size;

  SPINDRIFT_PORTABLE Sighting project(vec3 position) const {
    const vec3 offset = position - eye;
    const float distance = dot(offset, forward);
    const bool in_range = (distance >= nearest) & (distance <= farthest);
    const float scale = in_range ? focal / mul_add(perspective, distance, 1 - perspective) : 0;
    return {vec2(dot(offset, right), dot(offset, up)) * scale + vec2(size) * 0.5F, distance, scale};
  }

  /// How far on the screen a small step in the world takes that spot.
  SPINDRIFT_PORTABLE vec2 on_screen(vec3 step, const Sighting& spot) const {
    const float recession = perspective * dot(step, forward) / focal;
    return (vec2(dot(step, right), dot(step, up)) - (spot.centre - vec2(size) * 0.5F) * recession) * spot.scale;
  }

  /// A sprite that cannot be seen gets a width of 0.
  SPINDRIFT_PORTABLE Sprite place(const DrawRecord& record, vec3 axis, const Posture& posture) const {
    const Sighting spot = project(record.position);
    const uint32_t size_bits = record.size_angle >> 16;
    const float width = (size_bits == 0 ? 0 : std::bit_cast<float>((size_bits << 13) + (95U << 23))) * spot.scale;
    float height = width * posture.aspect;
    vec2 top(0, 1);
    if (posture.align != Posture::Align::camera) {
      const vec2 along = on_screen(axis, spot);
      const float reach = lesser(sqrtf(along.x * along.x + along.y * along.y), 1e18F);
      top = choose(reach > 1e-6F, along / reach, top);
      height =
          posture.align == Posture::Align::velocity ? height + posture.stretch * reach : height * reach / spot.scale;
    }
    const vec2 turn = on_circle(static_cast<float>(static_cast<int32_t>(record.size_angle & 0xFFFFU)) * 0x1p-16F);
    // Only an upright square adds up to its exact area, and one this small shows no turn.
    top = choose(greater(width, height) < 1.5F, vec2(0, 1), top * turn.x + vec2(-top.y, top.x) * turn.y);

    const vec2 pixels(lesser(width, 1e6F), clamped(height, 0.0F, 1e6F));
    const Outline outline{spot.centre, top, (vec2(greater(pixels.x, 1.0F), greater(pixels.y, 1.0F)) + 1.0F) * 0.5F};
    const bool seen = outline.meets({0, 0}, size) & (width > 0) & (height > 0);
    const uint32_t top_bits = (rounded_bits(top.x, 32767) & 0xFFFFU) | rounded_bits(top.y, 32767) << 16;
    return {spot.centre, {seen ? pixels.x : 0, pixels.y}, spot.distance, top_bits, record.color, record.cells};
  }
};

}  // namespace spindrift::kernels
