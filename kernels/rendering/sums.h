// Adds small additive sprites straight to the picture. The sums are integers, so their order cannot matter.
//
// A pixel's three channels share one 64-bit word, for one atomic add. A channel that overflows spills into the
// next, which the old value that the add returns reveals. Carries are counted separately, and corrected for on reading.
//
// An atomic is cheaper if nothing waits for its result. So dots may be added unchecked, with a ledger of all their
// light. Every carry makes the picture's total less than that, and the picture is then drawn again.
#pragma once

#include "kernels/device/deferred.h"
#include "kernels/rendering/camera.h"

namespace spindrift::kernels {

/// A sprite of a pixel or less, which a bilinear filter spreads over four.
template <class Real>
struct DotOf {
  Vec2<Real> centre;
  Real distance;
  Real dither;
  Vec3<Real> light;  // in quanta

  SPINDRIFT_PORTABLE Bool<Real> fits() const { return light.x < kInfinity; }
};

/// What a dot adds to the four pixels round it, along the lower row and then the upper.
template <class Real>
struct SplatOf {
  Int<Real> first_pixel;
  Vec2<Uint<Real>> words[4];  // the low half, then the high; 0 for a pixel outside the picture
};

struct Sums {
  static constexpr int kBits = 21;
  static constexpr float kQuantaInWhite = 1 << 17;
  static constexpr float kMostQuanta = (1 << kBits) - 2;  // in one add
  static constexpr int kLedgerEntries = 1024;             // so that few threads add to the same one at once

  uint64_t* words = nullptr;
  uint32_t* carries = nullptr;  // three for each pixel
  float quanta = 0;             // quanta for each unit of light
  uint64_t* ledger = nullptr;   // if set, dots are added unchecked

  /// A dither in [0, 1). Stochastic rounding preserves the light of sprites far fainter than one quantum. `number`
  /// tells apart sprites at the same position, and must not depend on how the simulation reached this time.
  template <class Real>
  SPINDRIFT_PORTABLE static Real dither_at(Vec2<Real> centre, Uint<Real> number) {
    const Uint<Real> place = bits_as<uint32_t>(centre.x) * 0x85EBCA6BU ^ bits_as<uint32_t>(centre.y);
    return bits_as<float>(((place ^ place >> 15) + number) * 0x9E3779B1U >> 9 | 0x3F800000U) - 1;
  }

  template <class Real>
  SPINDRIFT_PORTABLE static Vec3<Uint<Real>> rounded(Vec3<Real> light, Real share, Real dither) {
    return Vec3<Uint<Real>>(Vec3<Int<Real>>(mul_add(light, share, Vec3<Real>(dither))));
  }
  /// The two halves of a word.
  template <class Bits>
  SPINDRIFT_PORTABLE static Vec2<Bits> packed(Vec3<Bits> light) {
    return {light.x | light.y << kBits, light.y >> (32 - kBits) | light.z << (2 * kBits - 32)};
  }
  SPINDRIFT_PORTABLE static uint64_t joined(Vec2<uint32_t> halves) { return uint64_t{halves.y} << 32 | halves.x; }
  SPINDRIFT_PORTABLE static ivec3 channels_of(uint64_t word) {
    constexpr uint32_t kChannel = (1U << kBits) - 1;
    return {word & kChannel, word >> kBits & kChannel, word >> 2 * kBits};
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
    Float4 light = four(vec3(channels_of(word)), 0);
    if (word != 0) words[pixel] = 0;
    if ((counts[0] | counts[1] | counts[2]) != 0) {
      const vec3 carried(counts[0], counts[1], counts[2]);
      light = light - four(0, carried.x, carried.y, 0) + four(carried, 0) * four(1, 1, 2, 0) * float{1 << kBits};
      counts[0] = counts[1] = counts[2] = 0;
    }
    return light * (1 / quanta);
  }

  /// `color` is linear, with the intensity in it. The dot does not fit if the sprite is too large or bright for one.
  template <class Real>
  SPINDRIFT_PORTABLE DotOf<Real> dot_of(Vec2<Real> centre, Real distance, Uint<Real> number, Vec2<Real> pixels,
                                        Vec4<Real> color, const SpriteSetup& setup) const {
    const Vec3<Real> light =
        (Vec3<Real>(color) * vec3(setup.mean) + setup.color_add) * (color.w * pixels.x * pixels.y * quanta);
    const Bool<Real> fits = (greater(pixels.x, pixels.y) <= 1) & (greatest_of(light) < kMostQuanta);
    return {centre, distance, dither_at(centre, number), {choose(fits, light.x, kInfinity), light.y, light.z}};
  }

  /// Adds the flagged lanes' dots, which must be in view. `turn` picks an entry of the ledger.
  template <class Lanes>
  SPINDRIFT_PORTABLE void add_dots(const auto& flags, const auto& dots, ivec2 size, const Float4* mesh_distances,
                                   float sharpness, int64_t turn) const {
    using Real = typename Lanes::Real;
    Uint<Real> total = 0;
    const auto splats = map(
        [&](auto flag, const DotOf<Real>& dot) {
          SplatOf<Real> splat;
          Vec4<Real> shares = spread(dot.centre, size, splat.first_pixel);
          if (mesh_distances != nullptr)
            hide(flag, shares, splat.first_pixel, dot.distance, size.x, mesh_distances, sharpness);
          const Real shares_in_order[] = {shares.x, shares.y, shares.z, shares.w};
          Uint<Real> own = 0;
          for_each_word<Float4>([&](int place) {
            const Vec3<Uint<Real>> light = rounded(dot.light, shares_in_order[place], dot.dither);
            own += light.x + light.y + light.z;
            splat.words[place] = packed(light);
          });
          total += choose(flag, own, 0U);
          return splat;
        },
        flags, dots);
    if constexpr (Lanes::kRunsInOrder) {
      // A CPU's atomics would otherwise take their cache misses one at a time.
      one_by_one(
          flags,
          [&](const SplatOf<float>& splat) {
            for (const int row : {0, size.x}) prefetch_to_write(words, splat.first_pixel + row);
          },
          splats);
    }
    one_by_one(flags, [&](const SplatOf<float>& splat) { add_splat(splat, size.x); }, splats);
    if (ledger == nullptr) return;
    const uint32_t sum = Lanes::sum(total);
    if (Lanes::leads()) deferred_add(ledger[Lanes::kRunsInOrder ? 0 : turn % kLedgerEntries], sum);
  }

  /// For a sprite of a few pixels, none of them brighter than kMostQuanta.
  SPINDRIFT_SCALAR void add_sprite(const Sprite& sprite, uint32_t number, Shader shader, ivec2 size) const {
    const Quad quad = shader.quad_of(sprite);
    const Window box = Outline::of(sprite).pixels_within({{0, 0}, size - 1});
    const float dither = dither_at(sprite.centre, number);
    for (int y = box.first.y; y <= box.last.y; ++y) {
      for (int x = box.first.x, pixel = y * size.x + x; x <= box.last.x; ++x, ++pixel) {
        shader.shade_pixel(quad, quad.traits, x, y, pixel, [&](const Fragment& fragment) {
          const vec3 color(fragment.color[0], fragment.color[1], fragment.color[2]);
          const uint64_t amount = joined(packed(rounded(color, fragment.share * quanta, dither)));
          count_carries(pixel, add(pixel, amount), amount);
        });
      }
    }
  }

 private:
  SPINDRIFT_PORTABLE static int pixel_of(int first_pixel, int place, int width) {
    return first_pixel + place / 2 * width + place % 2;
  }

  /// The bilinear shares of the four pixels round a point.
  template <class Real>
  SPINDRIFT_PORTABLE static Vec4<Real> spread(Vec2<Real> centre, ivec2 size, Int<Real>& first_pixel) {
    const Vec2<Real> corner(round_down(centre.x - 0.5F), round_down(centre.y - 0.5F));
    const Vec2<Real> beyond = centre - 0.5F - corner;
    const Vec2<Int<Real>> first(corner);
    const Vec2<Real> across(choose(first.x >= 0, 1 - beyond.x, 0), choose(first.x < size.x - 1, beyond.x, 0));
    const Vec2<Real> upward(choose(first.y >= 0, 1 - beyond.y, 0), choose(first.y < size.y - 1, beyond.y, 0));
    first_pixel = convert<int32_t>(convert<uint32_t>(first.y) * size.x + convert<uint32_t>(first.x));
    return {across.x * upward.x, across.y * upward.x, across.x * upward.y, across.y * upward.y};
  }

  /// Dims each share by how much meshes hide its pixel.
  SPINDRIFT_PORTABLE static void hide(auto flag, auto& shares, const auto& first_pixel, const auto& distance, int width,
                                      const Float4* mesh_distances, float sharpness) {
    one_by_one(
        flag,
        [&](vec4& own, int first, float own_distance) {
          const auto unhidden = [&](float share, int place) {
            if (!(share > 0)) return 0.0F;
            return share *
                   Shader{}.unhidden_share(mesh_distances[pixel_of(first, place, width)], own_distance, sharpness);
          };
          own = {unhidden(own.x, 0), unhidden(own.y, 1), unhidden(own.z, 2), unhidden(own.w, 3)};
        },
        shares, first_pixel, distance);
  }

  SPINDRIFT_PORTABLE void add_splat(const SplatOf<float>& splat, int width) const {
    const auto pixel = [&](int place) { return pixel_of(splat.first_pixel, place, width); };
    if (ledger != nullptr)
      return for_each_word<Float4>([&](int place) { add(pixel(place), joined(splat.words[place])); });
    // Issue all four atomics before using any result, so that their latencies overlap.
    uint64_t before[4];
    for_each_word<Float4>([&](int place) { before[place] = add(pixel(place), joined(splat.words[place])); });
    for_each_word<Float4>([&](int place) { count_carries(pixel(place), before[place], joined(splat.words[place])); });
  }
};

}  // namespace spindrift::kernels
