#pragma once

#include "kernels/rendering/shader.h"

namespace spindrift::kernels {

/// A rectangle of pixels or tiles, with both ends included.
struct Window {
  ivec2 first;
  ivec2 last;
};

/// The turned rectangle that holds the middle of every pixel that a sprite touches.
template <class Real>
struct OutlineOf {
  Vec2<Real> centre;
  Vec2<Real> up;
  Vec2<Real> reach;  // half its size, along its own axes

  SPINDRIFT_PORTABLE static OutlineOf of(Vec2<Real> centre, Vec2<Real> up, Vec2<Real> pixels) {
    return {centre, up, (Vec2<Real>(greater(pixels.x, 1.0F), greater(pixels.y, 1.0F)) + 1.0F) * 0.5F};
  }
  SPINDRIFT_PORTABLE static OutlineOf of(const Sprite& sprite) {
    return of(sprite.centre, Shader{}.up_of(sprite), sprite.pixels);
  }

  /// The half-size of a rotated rectangle's bounding box. It works from the sprite's axes to the screen's, and back.
  SPINDRIFT_PORTABLE Vec2<Real> turned(Vec2<Real> half) const {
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

  /// Conservative: whether the sprite may touch a picture of `size` pixels.
  SPINDRIFT_PORTABLE Bool<Real> meets(ivec2 size) const {
    const Vec2<Real> half = vec2(size - 1) * 0.5F;
    const Vec2<Real> gap = half + 0.5F - centre;
    const Vec2<Real> on_screen = half + turned(reach);
    const Vec2<Real> along_own = reach + turned(half);
    return (fabsf(gap.x) < on_screen.x) & (fabsf(gap.y) < on_screen.y) &
           (fabsf(gap.x * up.y - gap.y * up.x) < along_own.x) & (fabsf(gap.x * up.x + gap.y * up.y) < along_own.y);
  }
};
using Outline = OutlineOf<float>;

/// Which squares of a grid an outline meets. Each pair of its sides cuts a run out of each row.
class RowSpans {
 public:
  /// The squares have `side` pixels each way, and the first is at `corner`.
  SPINDRIFT_PORTABLE RowSpans(const Outline& outline, ivec2 corner, float side) {
    const auto inverse = [](float slope) { return 1 / (fabsf(slope) < 1e-9F ? 1e-9F : slope); };
    const vec2 run(inverse(outline.up.y), inverse(outline.up.x));
    const vec2 spare((side - 1) / 2);
    lean_ = vec2(outline.up.x, -outline.up.y) * run;
    half_ = (outline.reach + outline.turned(spare)) * vec2(fabsf(run.x), fabsf(run.y)) / side;
    box_ = (outline.turned(outline.reach) + spare) / side;
    middle_ = (outline.centre - vec2(corner)) / side - 0.5F;
  }

  /// A bit for each of the first `Columns` squares of a row.
  template <int Columns, class Real>
  SPINDRIFT_PORTABLE Uint<Real> in_row(Real row) const {
    const Real rise = row - middle_.y;
    const Vec2<Real> shift = lean_ * rise;
    const Real after = greater(greater(shift.x - half_.x, shift.y - half_.y), -box_.x) + middle_.x;
    const Real before = lesser(lesser(shift.x + half_.x, shift.y + half_.y), box_.x) + middle_.x;
    const Uint<Real> first = convert<uint32_t>(convert<int32_t>(clamped(after + 1, 0, Columns - 1)));
    const Uint<Real> last = convert<uint32_t>(convert<int32_t>(clamped(before, 0, Columns - 1)));
    return choose((before > 0) & (after < Columns - 1) & (fabsf(rise) < box_.y),
                  (Uint<Real>(~0U) << first) & ~(Uint<Real>(~1U) << last), 0U);
  }

 private:
  vec2 lean_;
  vec2 half_;
  vec2 box_;
  vec2 middle_;
};

}  // namespace spindrift::kernels
