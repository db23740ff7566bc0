// A Float4 for each of several pixels, side by side in the widest register. Shading one pixel is a long chain of
// operations that each wait for the last, so a pack of them takes little longer.
#pragma once

#include <array>

#include "kernels/cpu/compress.h"
#include "kernels/drawing/float4.h"

namespace spindrift::kernels::cpu {

/// What a register of each width cannot do with operators. Results are references, since a function for any CPU
/// cannot be handed a wide register.
template <class Compress>
struct Register {
  using Floats = Float4;
  using Ints = Int4;

  static void join(Floats& to, auto part) { to = part(0); }
  static void keep_lesser(Floats& to, const Floats& other) { to = lesser(to, other); }
  static void keep_greater(Floats& to, const Floats& other) { to = greater(to, other); }
  static void take_roots(Floats& to) { to = roots(to); }
};

#ifdef __x86_64__
template <>
struct Register<CompressAvx2> {
  using Floats = float __attribute__((vector_size(32)));
  using Ints = int32_t __attribute__((vector_size(32)));

  [[SPINDRIFT_AVX2]] static void join(Floats& to, auto part) { to = _mm256_set_m128(part(1), part(0)); }
  [[SPINDRIFT_AVX2]] static void keep_lesser(Floats& to, const Floats& other) { to = _mm256_min_ps(to, other); }
  [[SPINDRIFT_AVX2]] static void keep_greater(Floats& to, const Floats& other) { to = _mm256_max_ps(to, other); }
  [[SPINDRIFT_AVX2]] static void take_roots(Floats& to) { to = _mm256_sqrt_ps(to); }
};

/// The masked forms spare g++ 12 a false warning.
template <>
struct Register<CompressAvx512> {
  using Floats = float __attribute__((vector_size(64)));
  using Ints = int32_t __attribute__((vector_size(64)));
  static constexpr __mmask16 kAll = 0xFFFF;

  [[SPINDRIFT_AVX512]] static void join(Floats& to, auto part) {
    to = _mm512_insertf32x4(
        _mm512_insertf32x4(_mm512_insertf32x4(_mm512_castps128_ps512(part(0)), part(1), 1), part(2), 2), part(3), 3);
  }
  [[SPINDRIFT_AVX512]] static void keep_lesser(Floats& to, const Floats& other) {
    to = _mm512_maskz_min_ps(kAll, to, other);
  }
  [[SPINDRIFT_AVX512]] static void keep_greater(Floats& to, const Floats& other) {
    to = _mm512_maskz_max_ps(kAll, to, other);
  }
  [[SPINDRIFT_AVX512]] static void take_roots(Floats& to) { to = _mm512_maskz_sqrt_ps(kAll, to); }
};
#endif

/// Has the operations of a Float4, and takes one as the same value for every pixel.
template <class Compress>
class PixelPack {
  using Wide = Register<Compress>;
  using Floats = Wide::Floats;
  using Ints = Wide::Ints;

 public:
  static constexpr int kPixels = sizeof(Floats) / sizeof(Float4);

  PixelPack(Float4 all) {
    Wide::join(lanes_, [all](int /*pixel*/) { return all; });
  }

  /// Points given twice over, each from a word with x in its low byte and y in the next.
  static PixelPack unpack(const uint16_t* points) {
    PixelPack pack;
    Wide::join(pack.lanes_, [points](int pixel) { return std::bit_cast<Float4>(Int4{} + points[pixel]); });
    const PixelPack fields(std::bit_cast<Float4>(Int4{0xFF, 0xFF00, 0xFF, 0xFF00}));
    pack.lanes_ =
        __builtin_convertvector(reinterpret_cast<Ints>(pack.lanes_) & reinterpret_cast<Ints>(fields.lanes_), Floats);
    return pack * four(1, 0x1p-8F, 1, 0x1p-8F);
  }
  void store(Float4* to) const { std::memcpy(to, &lanes_, sizeof(Floats)); }

  friend PixelPack operator+(PixelPack a, const PixelPack& b) { return a.lanes_ += b.lanes_, a; }
  friend PixelPack operator-(PixelPack a, const PixelPack& b) { return a.lanes_ -= b.lanes_, a; }
  friend PixelPack operator*(PixelPack a, const PixelPack& b) { return a.lanes_ *= b.lanes_, a; }
  friend PixelPack operator/(PixelPack a, const PixelPack& b) { return a.lanes_ /= b.lanes_, a; }
  friend PixelPack operator*(PixelPack a, float b) { return a.lanes_ *= b, a; }
  friend PixelPack mul_add(const PixelPack& a, const PixelPack& b, const PixelPack& c) { return a * b + c; }
  friend PixelPack mixed(const PixelPack& from, const PixelPack& to, float share) { return (to - from) * share + from; }
  friend PixelPack lesser(PixelPack a, Float4 b) { return Wide::keep_lesser(a.lanes_, PixelPack(b).lanes_), a; }
  friend PixelPack greater(PixelPack a, Float4 b) { return Wide::keep_greater(a.lanes_, PixelPack(b).lanes_), a; }
  friend PixelPack saturate(const PixelPack& a) { return lesser(greater(a, four(0)), four(1)); }
  friend PixelPack roots(PixelPack a) { return Wide::take_roots(a.lanes_), a; }
  friend PixelPack magnitudes(PixelPack a) {
    a.lanes_ = reinterpret_cast<Floats>(reinterpret_cast<Ints>(a.lanes_) & 0x7FFFFFFF);
    return a;
  }

  template <int... Lane>
  PixelPack swizzled() const {
    PixelPack result = *this;
    swizzle<Lane...>(result.lanes_);
    return result;
  }

  /// Filters an image at each pixel's point, whose x is in that lane. Texels lie at whole numbers.
  template <int X>
  PixelPack filter(const Float4* texels, int width) const {
    const Ints whole = __builtin_convertvector(lanes_, Ints);
    PixelPack part;
    part.lanes_ = lanes_ - __builtin_convertvector(whole, Floats);
    Ints rows = whole;
    swizzle<1, 1, 3, 3>(rows);
    const Ints indices = rows * width + whole;
    std::array<uint32_t, sizeof(Ints) / sizeof(uint32_t)> places;
    std::memcpy(places.data(), &indices, sizeof(indices));
    asm("" : "+m"(places));  // reading them back is quicker than picking them out of the register
    const auto texel = [&](const Float4* start) {
      PixelPack pack;
      Wide::join(pack.lanes_, [&](int pixel) { return start[places[4 * pixel + X]]; });
      return pack;
    };
    const auto between = [](const PixelPack& from, const PixelPack& to, const PixelPack& share) {
      return (to - from) * share + from;
    };
    const PixelPack down = part.swizzled<X + 1, X + 1, X + 1, X + 1>();
    return between(between(texel(texels), texel(texels + width), down),
                   between(texel(texels + 1), texel(texels + width + 1), down), part.swizzled<X, X, X, X>());
  }

 private:
  PixelPack() = default;

  template <int... Lane>
  static void swizzle(auto& lanes) {
    constexpr int kLanes[] = {Lane...};
    [&]<int... Place>(std::integer_sequence<int, Place...>) {
      lanes = __builtin_shufflevector(lanes, lanes, (Place / 4 * 4 + kLanes[Place % 4])...);
    }(std::make_integer_sequence<int, 4 * kPixels>{});
  }

  Floats lanes_;
};

}  // namespace spindrift::kernels::cpu
