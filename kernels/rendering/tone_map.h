// Composites a picture's layers into linear light, and tone maps that to 8-bit sRGB.
#pragma once

#include "kernels/rendering/sums.h"

namespace spindrift::kernels {

/// One item for each pixel. It lays the sprites over what is behind them, and applies the exposure.
struct Compose {
  const Float4* sprites;  // each of these three may be absent
  Sums sums;
  const Float4* underlay;
  Float4 clear_color;
  float gain;
  Float4* picture;  // may be the same as `sprites`

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    Float4 light = sprites != nullptr ? sprites[item] : Float4{};
    if (sums.words != nullptr) light = light + sums.take(item);
    light = mul_add(underlay != nullptr ? underlay[item] : clear_color, four(1 - light[3]), light);
    // One pixel that is not finite would spread over the whole picture in the bloom.
    picture[item] = clamped(light * four(gain, gain, gain, 1), four(0), four(1e30F, 1e30F, 1e30F, 1));
  }
};

/// Bright colours run to white, shadows deepen a little, and middle grey stays where it is.
template <class Real>
SPINDRIFT_PORTABLE Vec3<Real> filmic(Vec3<Real> light) {
  const Real mean = (light.x + light.y + light.z) * (1 / 3.0F);
  const auto curve = [mean](Real channel) {
    const Real x = lesser(channel + 0.04F * (mean - channel), 1e6F);
    return x * (x + 0.08F) / (x * (x + 0.45F) + 0.1466F);
  };
  return {curve(light.x), curve(light.y), curve(light.z)};
}

/// Encodes light from 0 to 1 as sRGB, to within a fiftieth of an 8-bit level. Unlike pow, the polynomial vectorises.
template <Floating Real>
SPINDRIFT_PORTABLE Real to_srgb(Real light) {
  const Real curved =
      polynomial(rough_sqrt(rough_sqrt(light)), -0.0652269F, 0.2004953F, 1.1120723F, -0.3248497F, 0.0775635F);
  return choose(light < 0.0031308F, 12.92F * light, curved);
}

/// One item for each pixel. It writes 8-bit sRGB, with straight alpha or else as if over black.
///
/// Browsers and editors multiply by alpha in sRGB, so it is divided out in sRGB: over black, both are the same picture.
struct ToneMap {
  static constexpr bool kTakesRuns = true;

  const float* lights;
  bool is_filmic;
  bool keeps_alpha;
  uint32_t* levels;

  template <Number Index, class Real = Like<Index, float>>
  SPINDRIFT_PORTABLE void operator()(Index item) const {
    const Vec4<Real> pixel = load_fours(lights, item);
    Vec3<Real> light(pixel);
    if (is_filmic) light = filmic(light);
    const Vec3<Real> on_black(to_srgb(saturate(light.x)), to_srgb(saturate(light.y)), to_srgb(saturate(light.z)));
    // With straight alpha no channel can exceed the alpha, so raise the alpha to the brightest channel.
    const Real covered = greater(greater(on_black.x, on_black.y), greater(on_black.z, pixel.w));
    const Real alpha = keeps_alpha ? saturate(covered) : Real(1);
    const Vec3<Real> straight = on_black * (1 / greater(alpha, 1e-20F));
    const auto level = [](Real share) { return rounded_bits(share, 255) & 0xFFU; };
    store_run(levels, item, level(straight.x) | level(straight.y) << 8 | level(straight.z) << 16 | level(alpha) << 24);
  }
};

}  // namespace spindrift::kernels
