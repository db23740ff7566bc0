// Four floats worked on at once: a colour, or two points. On the CPU they are one register, which glm's are not.
#pragma once

#include <functional>

#include "kernels/maths/arithmetic.h"

namespace spindrift::kernels {

#ifdef __CUDACC__

struct alignas(16) Float4 {
  float lanes[4];

  SPINDRIFT_PORTABLE float operator[](int lane) const { return lanes[lane]; }
};

SPINDRIFT_PORTABLE Float4 lane_by_lane(auto action, auto... values) {
  return {action(values[0]...), action(values[1]...), action(values[2]...), action(values[3]...)};
}
SPINDRIFT_PORTABLE Float4 operator+(Float4 a, Float4 b) { return lane_by_lane(std::plus(), a, b); }
SPINDRIFT_PORTABLE Float4 operator-(Float4 a, Float4 b) { return lane_by_lane(std::minus(), a, b); }
SPINDRIFT_PORTABLE Float4 operator*(Float4 a, Float4 b) { return lane_by_lane(std::multiplies(), a, b); }
SPINDRIFT_PORTABLE Float4 operator/(Float4 a, Float4 b) { return lane_by_lane(std::divides(), a, b); }
SPINDRIFT_PORTABLE Float4 operator*(Float4 a, float b) { return a * Float4{b, b, b, b}; }
SPINDRIFT_PORTABLE Float4 lesser(Float4 a, Float4 b) {
  return lane_by_lane([](float x, float y) { return fminf(x, y); }, a, b);
}
SPINDRIFT_PORTABLE Float4 greater(Float4 a, Float4 b) {
  return lane_by_lane([](float x, float y) { return fmaxf(x, y); }, a, b);
}
SPINDRIFT_PORTABLE Float4 saturate(Float4 a) {
  return lane_by_lane([](float x) { return saturate(x); }, a);
}
SPINDRIFT_PORTABLE Float4 magnitudes(Float4 a) {
  return lane_by_lane([](float x) { return fabsf(x); }, a);
}
SPINDRIFT_PORTABLE Float4 mul_add(Float4 a, Float4 b, Float4 c) {
  return lane_by_lane([](float x, float y, float z) { return fmaf(x, y, z); }, a, b, c);
}
SPINDRIFT_PORTABLE Float4 four_bytes(uint32_t word) {
  const auto byte = [word](int place) { return static_cast<float>(word >> 8 * place & 0xFFU); };
  return {byte(0), byte(1), byte(2), byte(3)};
}

#else

using Float4 = float __attribute__((vector_size(16)));
using Int4 = int32_t __attribute__((vector_size(16)));

SPINDRIFT_PORTABLE Float4 saturate(Float4 a) { return clamped(a, Float4{}, Float4{1, 1, 1, 1}); }
SPINDRIFT_PORTABLE Float4 magnitudes(Float4 a) { return std::bit_cast<Float4>(std::bit_cast<Int4>(a) & 0x7FFFFFFF); }
/// Not fused, so that every CPU draws the same picture.
SPINDRIFT_PORTABLE Float4 mul_add(Float4 a, Float4 b, Float4 c) { return a * b + c; }
SPINDRIFT_PORTABLE Float4 four_bytes(uint32_t word) {
  const auto bits = static_cast<int32_t>(word);
  return __builtin_convertvector((Int4{bits, bits >> 8, bits >> 16, bits >> 24} & 0xFF), Float4);
}

#endif

SPINDRIFT_PORTABLE Float4 four(float x, float y, float z, float w) { return Float4{x, y, z, w}; }
SPINDRIFT_PORTABLE Float4 four(float all) { return Float4{all, all, all, all}; }
SPINDRIFT_PORTABLE Float4 four(vec2 first, vec2 second) { return Float4{first.x, first.y, second.x, second.y}; }
SPINDRIFT_PORTABLE Float4 four(vec3 color, float alpha) { return Float4{color.x, color.y, color.z, alpha}; }
SPINDRIFT_PORTABLE Float4 roots(Float4 a) { return Float4{sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])}; }
SPINDRIFT_PORTABLE Float4 mixed(Float4 from, Float4 to, float share) { return mul_add(to - from, four(share), from); }

/// Swizzles a Float4, or each pixel of a PixelPack.
template <int... Lane, class Four>
SPINDRIFT_PORTABLE Four swizzled(const Four& value) {
  if constexpr (std::is_same_v<Four, Float4>) {
    return Float4{value[Lane]...};
  } else {
    return value.template swizzled<Lane...>();
  }
}
SPINDRIFT_PORTABLE auto xxxx(const auto& value) { return swizzled<0, 0, 0, 0>(value); }
SPINDRIFT_PORTABLE auto yyyy(const auto& value) { return swizzled<1, 1, 1, 1>(value); }
SPINDRIFT_PORTABLE auto wwww(const auto& value) { return swizzled<3, 3, 3, 3>(value); }
SPINDRIFT_PORTABLE auto xyxy(const auto& value) { return swizzled<0, 1, 0, 1>(value); }
SPINDRIFT_PORTABLE auto zwzw(const auto& value) { return swizzled<2, 3, 2, 3>(value); }

}  // namespace spindrift::kernels
