// Adds small additive sprites straight to the picture. The sums are integers, so their order cannot matter.
//
// A pixel's three channels share one 64-bit word, for one atomic add. A channel that overflows spills into the
// next, which the old value that the add returns reveals. Carries are counted separately, and corrected for on reading.
#pragma once

#include "kernels/rendering/camera.h"

namespace spindrift::kernels {

/// A sprite of a pixel or less, which a bilinear filter spreads over four.
struct Dot {
  vec2 centre;
  float distance;
  float dither;
  vec3 light;  // in quanta
};

struct Sums {
  static constexpr int kBits = 21;
  static constexpr float kQuantaInWhite = 1 << 17;
  static constexpr float kMostQuanta = (1 << kBits) - 2;  // in one add

  uint64_t* words = nullptr;
  uint32_t* carries = nullptr;  // three for each pixel
  float quanta = 0;             // quanta for each unit of light

  /// A dither in [0, 1). Stochastic rounding preserves the light of sprites far fainter than one quantum. `number`
  /// tells apart sprites at the same position, and must not depend on how the simulation reached this time.
  SPINDRIFT_PORTABLE static float dither_at(vec2 centre, uint32_t number) {
    const uint32_t place = std::bit_cast<uint32_t>(centre.x) * 0x85EBCA6BU ^ std::bit_cast<uint32_t>(centre.y);
    return std::bit_cast<float>(((place ^ place >> 15) + number) * 0x9E3779B1U >> 9 | 0x3F800000U) - 1;
  }

  SPINDRIFT_PORTABLE static uint64_t packed(Float4 light, float share, float dither) {
    const Float4 rounded = mul_add(light, four(share), four(dither));
    const auto whole = [&](int channel) {
      return uint64_t{static_cast<uint32_t>(static_cast<int32_t>(rounded[channel]))};
    };
    return whole(0) | whole(1) << kBits | whole(2) << 2 * kBits;
  }

  /// Returns the word as it was.
  SPINDRIFT_PORTABLE uint64_t add(int pixel, uint64_t amount) const {
    return amount == 0 ? 0 : atomic_add(words[pixel], amount);
  }

  SPINDRIFT_PORTABLE void count_carries(int pixel, uint64_t before, uint64_t amount) const {
    const uint64_t carried = (before & amount) | ((before | amount) & ~(before + amount));  // out of each bit
    constexpr uint64_t kRed = uint64_t{1} << (kBits - 1);
    constexpr uint64_t kGreen = kRed << kBits;
    constexpr uint64_t kBlue = uint64_t{1} << 63;
    if ((carried & (kRed | kGreen | kBlue)) == 0) [[likely]]
      return;
    uint32_t* counts = carries + int64_t{3} * pixel;
    if ((carried & kRed) != 0) atomic_add(counts[0], 1);
    if ((carried & kGreen) != 0) atomic_add(counts[1], 1);
    if ((carried & kBlue) != 0) atomic_add(counts[2], 1);
  }

  /// Returns a pixel's light, and leaves it empty.
  SPINDRIFT_PORTABLE Float4 take(int64_t pixel) const {
    const uint64_t word = words[pixel];
    uint32_t* counts = carries + 3 * pixel;
    const auto field = [word](int channel) {
      return static_cast<float>(
          static_cast<int32_t>(word >> channel * kBits & (channel == 2 ? ~0U : (1U << kBits) - 1)));
    };
    Float4 light = four(field(0), field(1), field(2), 0);
    if (word != 0) words[pixel] = 0;
    if ((counts[0] | counts[1] | counts[2]) != 0) {
      const vec3 carried(counts[0], counts[1], counts[2]);
      light = light - four(0, carried.x, carried.y, 0) + four(carried, 0) * four(1, 1, 2, 0) * float{1 << kBits};
      counts[0] = counts[1] = counts[2] = 0;
    }
    return light * (1 / quanta);
  }

  /// `color` is linear, with the intensity in it. `light.x` is infinite if the sprite is too large or bright for a dot.
  SPINDRIFT_PORTABLE Dot dot_of(vec2 centre, float distance, uint32_t number, vec2 pixels, vec4 color,
                                const SpriteSetup& setup) const {
    const vec3 light = (vec3(color) * vec3(setup.mean) + setup.color_add) * (color.w * pixels.x * pixels.y * quanta);
    const bool fits = (greater(pixels.x, pixels.y) <= 1) & (greater(greater(light.x, light.y), light.z) < kMostQuanta);
    return {centre, distance, dither_at(centre, number), {fits ? light.x : kInfinity, light.y, light.z}};
  }

  /// `unhidden` gives the share of a pixel that shows.
  SPINDRIFT_PORTABLE void add_dot(const Dot& dot, ivec2 size, auto unhidden) const {
    const vec2 corner(floorf(dot.centre.x - 0.5F), floorf(dot.centre.y - 0.5F));
    const vec2 beyond = dot.centre - 0.5F - corner;
    const ivec2 first(corner);
    const vec2 across(first.x >= 0 ? 1 - beyond.x : 0, first.x + 1 < size.x ? beyond.x : 0);
    const vec2 upward(first.y >= 0 ? 1 - beyond.y : 0, first.y + 1 < size.y ? beyond.y : 0);
    const float shares[] = {across.x * upward.x, across.y * upward.x, across.x * upward.y, across.y * upward.y};
    const auto pixel = [&](int place) { return (first.y + place / 2) * size.x + first.x + place % 2; };
    // Issue all four atomics before using any result, so that their latencies overlap.
    uint64_t amounts[4];
    uint64_t before[4];
    for_each_word<Float4>([&](int place) {
      const float share = shares[place] > 0 ? shares[place] * unhidden(pixel(place)) : 0;
      amounts[place] = packed(four(dot.light, 0), share, dot.dither);
    });
    for_each_word<Float4>([&](int place) { before[place] = add(pixel(place), amounts[place]); });
    for_each_word<Float4>([&](int place) { count_carries(pixel(place), before[place], amounts[place]); });
  }

  /// Adds the flagged lanes' dots, which must be in view.
  SPINDRIFT_PORTABLE void add_dots(const auto& flags, const auto& dots, ivec2 size, auto unhidden) const {
#ifndef __CUDACC__
    // Prefetch first, since a CPU's atomics would otherwise take their cache misses one at a time.
    one_by_one(
        flags,
        [&](const Dot& dot) {
          const uint64_t* word =
              words + ptrdiff_t{static_cast<int>(dot.centre.y - 0.5F)} * size.x + static_cast<int>(dot.centre.x);
          __builtin_prefetch(word, 1);
          __builtin_prefetch(word + size.x, 1);
        },
        dots);
#endif
    one_by_one(
        flags, [&](const Dot& dot) { add_dot(dot, size, [&](int pixel) { return unhidden(pixel, dot.distance); }); },
        dots);
  }

  /// For a sprite of a few pixels, none of them brighter than kMostQuanta.
  SPINDRIFT_PORTABLE void add_sprite(const Sprite& sprite, uint32_t number, Shader shader, ivec2 size) const {
    const Quad quad = shader.quad_of(sprite);
    const Window box = Outline::of(sprite).pixels_within({{0, 0}, size - 1});
    const float dither = dither_at(sprite.centre, number);
    for (int y = box.first.y; y <= box.last.y; ++y) {
      for (int x = box.first.x, pixel = y * size.x + x; x <= box.last.x; ++x, ++pixel) {
        const uint64_t amount = packed(shader.fragment_at(quad, quad.traits, x, y, pixel).light, quanta, dither);
        count_carries(pixel, add(pixel, amount), amount);
      }
    }
  }
};

}  // namespace spindrift::kernels
