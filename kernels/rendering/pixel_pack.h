// A Float4 for each of several pixels, side by side in the widest register. Shading one pixel is a long chain of
// operations that each wait for the last, so a pack of them takes little longer.
#pragma once

#include <array>

#include "kernels/device/cpu/instructions.h"
#include "kernels/rendering/float4.h"

namespace spindrift::kernels::cpu {
inline namespace SPINDRIFT_WIDTH {

/// Moves whole pixels into a register of `Bits`.
template <int Bits>
struct PixelRegister {
  static Float4 repeat(Float4 value) { return value; }
  static Float4 join(auto part) { return part(0); }
  /// `pair` gives where each pixel's two values lie side by side.
  static void join_pairs(Float4& firsts, Float4& seconds, auto pair) { firsts = pair(0)[0], seconds = pair(0)[1]; }
};

#if SPINDRIFT_VECTOR_BITS == 256
template <>
struct PixelRegister<256> {
  static __m256 repeat(Float4 value) { return __builtin_shufflevector(value, value, 0, 1, 2, 3, 0, 1, 2, 3); }
  static __m256 join(auto part) { return _mm256_set_m128(part(1), part(0)); }
  static void join_pairs(instructions::Floats& firsts, instructions::Floats& seconds, auto pair) {
    firsts = _mm256_set_m128(pair(1)[0], pair(0)[0]);
    seconds = _mm256_set_m128(pair(1)[1], pair(0)[1]);
  }
};
#elif SPINDRIFT_VECTOR_BITS == 512
template <>
struct PixelRegister<512> {
  static __m512 repeat(Float4 value) { return _mm512_maskz_broadcast_f32x4(instructions::kAll, value); }
  static __m512 join(auto part) {
    return _mm512_insertf32x4(
        _mm512_insertf32x4(_mm512_insertf32x4(_mm512_castps128_ps512(part(0)), part(1), 1), part(2), 2), part(3), 3);
  }
  static void join_pairs(instructions::Floats& firsts, instructions::Floats& seconds, auto pair) {
    instructions::Floats halves[2];
    for (int half = 0; half < 2; ++half) {
      const __m512 low = _mm512_castps256_ps512(_mm256_loadu_ps(reinterpret_cast<const float*>(pair(2 * half))));
      halves[half] = _mm512_insertf32x8(low, _mm256_loadu_ps(reinterpret_cast<const float*>(pair(2 * half + 1))), 1);
    }
    firsts = _mm512_maskz_shuffle_f32x4(instructions::kAll, halves[0], halves[1], 0x88);
    seconds = _mm512_maskz_shuffle_f32x4(instructions::kAll, halves[0], halves[1], 0xDD);
  }
};
#endif

/// Behaves like a Float4 for several pixels at once. A plain Float4 converts to it by broadcast.
template <int Bits, int Registers>
class PixelPack {
  using Pixels = PixelRegister<Bits>;
  using Floats = typename VectorType<float, Bits / 8>::Type;
  using Ints = typename VectorType<int32_t, Bits / 8>::Type;
  static constexpr int kInRegister = sizeof(Floats) / 16;

 public:
  static constexpr int kPixels = Registers * kInRegister;

  PixelPack(Float4 all) {
    each([&](int part) { parts_[part] = Pixels::repeat(all); });
  }

  /// Unpacks each pixel's point as (x, y, x, y), from a word with x in its low byte and y in the next.
  static PixelPack unpack(const uint16_t* points) {
    PixelPack pack(std::bit_cast<Float4>(Int4{0xFF, 0xFF00, 0xFF, 0xFF00}));
    each([&](int part) {
      const Floats words =
          Pixels::join([&](int pixel) { return std::bit_cast<Float4>(Int4{} + points[part * kInRegister + pixel]); });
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
    return a.with(b, [](Floats& x, const Floats& y) { x = instructions::lesser(x, y); });
  }
  friend PixelPack greater(const PixelPack& a, Float4 b) {
    return a.with(b, [](Floats& x, const Floats& y) { x = instructions::greater(x, y); });
  }
  friend PixelPack saturate(const PixelPack& a) { return lesser(greater(a, four(0)), four(1)); }
  friend PixelPack roots(const PixelPack& a) {
    return a.changed([](Floats& x) { x = instructions::square_root(x); });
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
        Pixels::join_pairs(left.parts_[part], right.parts_[part],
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

}  // namespace SPINDRIFT_WIDTH
}  // namespace spindrift::kernels::cpu
