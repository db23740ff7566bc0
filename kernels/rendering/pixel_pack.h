// A Float4 for each of several pixels, side by side in the widest register. Shading one pixel is a long chain of
// operations that each wait for the last, so a pack of them takes little longer.
#pragma once

#include <array>

#include "kernels/device/cpu/compress.h"
#include "kernels/rendering/float4.h"

namespace spindrift::kernels::cpu {

/// The operations that need intrinsics at each vector width. Results go by reference, since code compiled for the
/// baseline CPU cannot pass a wide register by value.
template <class Compress>
struct Register {
  using Floats = Float4;
  using Ints = Int4;

  static void repeat(Floats& to, Float4 value) { to = value; }
  static void join(Floats& to, auto part) { to = part(0); }
  /// `pair` gives where each pixel's two values lie side by side.
  static void join_pairs(Floats& firsts, Floats& seconds, auto pair) { firsts = pair(0)[0], seconds = pair(0)[1]; }
  static void keep_lesser(Floats& to, const Floats& other) { to = lesser(to, other); }
  static void keep_greater(Floats& to, const Floats& other) { to = greater(to, other); }
  static void take_roots(Floats& to) { to = roots(to); }
};

#ifdef __x86_64__
template <>
struct Register<CompressAvx2> {
  using Floats = float __attribute__((vector_size(32)));
  using Ints = int32_t __attribute__((vector_size(32)));

  [[SPINDRIFT_AVX2]] static void repeat(Floats& to, Float4 value) {
    to = __builtin_shufflevector(value, value, 0, 1, 2, 3, 0, 1, 2, 3);
  }
  [[SPINDRIFT_AVX2]] static void join_pairs(Floats& firsts, Floats& seconds, auto pair) {
    firsts = _mm256_set_m128(pair(1)[0], pair(0)[0]);
    seconds = _mm256_set_m128(pair(1)[1], pair(0)[1]);
  }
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

  [[SPINDRIFT_AVX512]] static void repeat(Floats& to, Float4 value) { to = _mm512_maskz_broadcast_f32x4(kAll, value); }
  [[SPINDRIFT_AVX512]] static void join_pairs(Floats& firsts, Floats& seconds, auto pair) {
    Floats halves[2];
    for (int half = 0; half < 2; ++half) {
      const __m512 low = _mm512_castps256_ps512(_mm256_loadu_ps(reinterpret_cast<const float*>(pair(2 * half))));
      halves[half] = _mm512_insertf32x8(low, _mm256_loadu_ps(reinterpret_cast<const float*>(pair(2 * half + 1))), 1);
    }
    firsts = _mm512_maskz_shuffle_f32x4(kAll, halves[0], halves[1], 0x88);
    seconds = _mm512_maskz_shuffle_f32x4(kAll, halves[0], halves[1], 0xDD);
  }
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

/// Behaves like a Float4 for several pixels at once. A plain Float4 converts to it by broadcast.
template <class Compress, int Registers>
class PixelPack {
  using Wide = Register<Compress>;
  using Floats = Wide::Floats;
  using Ints = Wide::Ints;
  static constexpr int kInRegister = sizeof(Floats) / 16;

 public:
  static constexpr int kPixels = Registers * kInRegister;

  PixelPack(Float4 all) {
    each([&](int part) { Wide::repeat(parts_[part], all); });
  }

  /// Unpacks each pixel's point as (x, y, x, y), from a word with x in its low byte and y in the next.
  static PixelPack unpack(const uint16_t* points) {
    PixelPack pack(std::bit_cast<Float4>(Int4{0xFF, 0xFF00, 0xFF, 0xFF00}));
    each([&](int part) {
      Floats words;
      Wide::join(words, [&](int pixel) { return std::bit_cast<Float4>(Int4{} + points[part * kInRegister + pixel]); });
      pack.parts_[part] =
          __builtin_convertvector(reinterpret_cast<Ints>(words) & reinterpret_cast<Ints>(pack.parts_[part]), Floats);
    });
    return pack * four(1, 0x1p-8F, 1, 0x1p-8F);
  }
  void store(Float4* to) const {
    each([&](int part) { std::memcpy(to + part * kInRegister, &parts_[part], sizeof(Floats)); });
  }

  friend PixelPack operator+(const PixelPack& a, const PixelPack& b) {
    return a.with(b, [](Floats& x, const Floats& y) { x += y; });
  }
  friend PixelPack operator-(const PixelPack& a, const PixelPack& b) {
    return a.with(b, [](Floats& x, const Floats& y) { x -= y; });
  }
  friend PixelPack operator*(const PixelPack& a, const PixelPack& b) {
    return a.with(b, [](Floats& x, const Floats& y) { x *= y; });
  }
  friend PixelPack operator/(const PixelPack& a, const PixelPack& b) {
    return a.with(b, [](Floats& x, const Floats& y) { x /= y; });
  }
  friend PixelPack operator*(const PixelPack& a, float b) {
    return a.changed([b](Floats& x) { x *= b; });
  }
  friend PixelPack mul_add(const PixelPack& a, const PixelPack& b, const PixelPack& c) { return a * b + c; }
  friend PixelPack mixed(const PixelPack& from, const PixelPack& to, const auto& share) {
    return (to - from) * share + from;
  }
  friend PixelPack lesser(const PixelPack& a, Float4 b) {
    return a.with(b, [](Floats& x, const Floats& y) { Wide::keep_lesser(x, y); });
  }
  friend PixelPack greater(const PixelPack& a, Float4 b) {
    return a.with(b, [](Floats& x, const Floats& y) { Wide::keep_greater(x, y); });
  }
  friend PixelPack saturate(const PixelPack& a) { return lesser(greater(a, four(0)), four(1)); }
  friend PixelPack roots(const PixelPack& a) {
    return a.changed([](Floats& x) { Wide::take_roots(x); });
  }
  friend PixelPack magnitudes(const PixelPack& a) {
    return a.changed([](Floats& x) { x = reinterpret_cast<Floats>(reinterpret_cast<Ints>(x) & 0x7FFFFFFF); });
  }

  template <int... Lane>
  PixelPack swizzled() const {
    return changed([](Floats& x) { swizzle<Lane...>(x); });
  }

  /// Samples an image bilinearly at each pixel's point, whose x is in lane `X`. Texel centres are at whole numbers.
  template <int X>
  PixelPack filter(const Float4* texels, int width) const {
    PixelPack beyond = *this;
    std::array<uint32_t, 4 * size_t{kPixels}> places;
    each([&](int part) {
      const Ints whole = __builtin_convertvector(parts_[part], Ints);
      beyond.parts_[part] -= __builtin_convertvector(whole, Floats);
      Ints rows = whole;
      swizzle<1, 1, 3, 3>(rows);
      const Ints indices = rows * width + whole;
      std::memcpy(&places[4 * kInRegister * part], &indices, sizeof(indices));
    });
    asm("" : "+m"(places));  // reading them back is quicker than picking them out of registers
    const auto along = [&](const Float4* row) {
      PixelPack left;
      PixelPack right;
      each([&](int part) {
        Wide::join_pairs(left.parts_[part], right.parts_[part],
                         [&](int pixel) { return row + places[4 * (part * kInRegister + pixel) + X]; });
      });
      return mixed(left, right, beyond.swizzled<X, X, X, X>());
    };
    return mixed(along(texels), along(texels + width), beyond.swizzled<X + 1, X + 1, X + 1, X + 1>());
  }

 private:
  PixelPack() = default;

  static void each(auto action) {
    [&]<int... Part>(std::integer_sequence<int, Part...>) {
      (action(Part), ...);
    }(std::make_integer_sequence<int, Registers>{});
  }
  PixelPack changed(auto change) const {
    PixelPack result = *this;
    each([&](int part) { change(result.parts_[part]); });
    return result;
  }
  PixelPack with(const PixelPack& other, auto change) const {
    PixelPack result = *this;
    each([&](int part) { change(result.parts_[part], other.parts_[part]); });
    return result;
  }
  template <int... Lane>
  static void swizzle(auto& lanes) {
    constexpr int kLanes[] = {Lane...};
    [&]<int... Place>(std::integer_sequence<int, Place...>) {
      lanes = __builtin_shufflevector(lanes, lanes, (Place / 4 * 4 + kLanes[Place % 4])...);
    }(std::make_integer_sequence<int, 4 * kInRegister>{});
  }

  Floats parts_[Registers];
};

}  // namespace spindrift::kernels::cpu
