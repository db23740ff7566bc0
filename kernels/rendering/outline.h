#pragma once

#include "kernels/rendering/shader.h"

namespace spindrift::kernels {

/// A rectangle of pixels or tiles, with both ends included.
struct Window {
  ivec2 first;
  ivec2 last;
};

/// The turned rectangle that holds the middle of every pixel that a sprite touches.
struct Outline {
  vec2 centre;
  vec2 up;
  vec2 reach;  // half its size, along its own axes

  SPINDRIFT_PORTABLE static Outline of(const Sprite& sprite) {
    Shader unbound{};
    return {sprite.centre, unbound.up_of(sprite), (unbound.extent_of(sprite) + 1.0F) * 0.5F};
  }

  /// The half-size of a rotated rectangle's bounding box. It works from the sprite's axes to the screen's, and back.
  SPINDRIFT_PORTABLE vec2 turned(vec2 half) const {
    return {fabsf(up.y) * half.x + fabsf(up.x) * half.y, fabsf(up.x) * half.x + fabsf(up.y) * half.y};
  }

  /// The outline's bounding box, clipped to `bounds`. It is empty if `last` is before `first`.
  SPINDRIFT_PORTABLE Window pixels_within(Window bounds) const {
    const vec2 low = centre - turned(reach) - 0.5F;
    const vec2 high = centre + turned(reach) - 0.5F;
    const auto first = [](float at, int least) {
      return static_cast<int>(clamped(floorf(at) + 1, 1.0F * least, 1e6F));
    };
    const auto last = [](float at, int most) { return static_cast<int>(clamped(ceilf(at) - 1, -1.0F, 1.0F * most)); };
    return {{first(low.x, bounds.first.x), first(low.y, bounds.first.y)},
            {last(high.x, bounds.last.x), last(high.y, bounds.last.y)}};
  }

  /// Conservative: whether the sprite may touch the block of `size` pixels that starts at `corner`.
  SPINDRIFT_PORTABLE bool meets(ivec2 corner, ivec2 size) const {
    const vec2 half = vec2(size - 1) * 0.5F;
    const vec2 gap = vec2(corner) + half + 0.5F - centre;
    const vec2 on_screen = half + turned(reach);
    const vec2 along_own = reach + turned(half);
    return (fabsf(gap.x) < on_screen.x) & (fabsf(gap.y) < on_screen.y) &
           (fabsf(gap.x * up.y - gap.y * up.x) < along_own.x) & (fabsf(gap.x * up.x + gap.y * up.y) < along_own.y);
  }
};

}  // namespace spindrift::kernels
