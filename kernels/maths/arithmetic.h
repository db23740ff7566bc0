// Arithmetic that gives the same bits on every device. It uses only operations that IEEE 754 fixes
// (add, multiply, fused multiply-add, divide, square root), never a maths library.
#pragma once

#include <bit>
#include <cmath>
#include <limits>

#include "kernels/maths/vectors.h"
#include "kernels/maths/words.h"

namespace spindrift::kernels {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kTau = 6.28318530718F;
/// Added under a root or to a divisor that may be zero. Its square is still a normal float.
constexpr float kTiny = 1e-18F;

// min and max by comparison, because fmin and the vector instructions disagree about NaN and signed zero.
template <class T>
SPINDRIFT_PORTABLE T lesser(T a, T b) {
  return a < b ? a : b;
}
template <class T>
SPINDRIFT_PORTABLE T greater(T a, T b) {
  return a > b ? a : b;
}
/// NaN becomes `low`, so the result is always safe to convert to an integer.
template <class T>
SPINDRIFT_PORTABLE T clamped(T value, T low, T high) {
  return lesser(greater(value, low), high);
}
SPINDRIFT_PORTABLE float saturate(float value) {
#ifdef __CUDA_ARCH__
  return __saturatef(value);
#else
  return clamped(value, 0.0F, 1.0F);
#endif
}

/// a * b + c, rounded once. The compilers are told never to fuse on their own.
SPINDRIFT_PORTABLE float mul_add(float a, float b, float c) { return fmaf(a, b, c); }
SPINDRIFT_PORTABLE vec3 mul_add(const vec3& a, float b, const vec3& c) {
  return {fmaf(a.x, b, c.x), fmaf(a.y, b, c.y), fmaf(a.z, b, c.z)};
}
SPINDRIFT_PORTABLE vec4 mul_add(const vec4& a, float b, const vec4& c) {
  return {fmaf(a.x, b, c.x), fmaf(a.y, b, c.y), fmaf(a.z, b, c.z), fmaf(a.w, b, c.w)};
}
SPINDRIFT_PORTABLE float dot_add(const vec3& a, const vec3& b, float c) {
  return fmaf(a.z, b.z, fmaf(a.y, b.y, fmaf(a.x, b.x, c)));
}
SPINDRIFT_PORTABLE float dot(const vec3& a, const vec3& b) { return fmaf(a.z, b.z, fmaf(a.y, b.y, a.x * b.x)); }
SPINDRIFT_PORTABLE vec3 cross(const vec3& a, const vec3& b) {
  return {fmaf(a.y, b.z, -a.z * b.y), fmaf(a.z, b.x, -a.x * b.z), fmaf(a.x, b.y, -a.y * b.x)};
}
SPINDRIFT_PORTABLE vec3 magnitudes(const vec3& a) { return {fabsf(a.x), fabsf(a.y), fabsf(a.z)}; }
SPINDRIFT_PORTABLE float sign_of(float value) { return value < 0 ? -1.0F : 1.0F; }

/// The coefficients run from the constant term up.
template <class... Higher>
SPINDRIFT_PORTABLE float polynomial(float x, float lowest, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return lowest;
  } else {
    return fmaf(polynomial(x, higher...), x, lowest);
  }
}

/// Within 2 ulp for a positive normal float, at half the cost of a root and a division: a guess from
/// the exponent, one Newton step with Kadlec's constants, and one step of third order.
SPINDRIFT_PORTABLE float inverse_sqrt(float x) {
  const auto guess = std::bit_cast<float>(0x5F1FFFF9U - (std::bit_cast<uint32_t>(x) >> 1));
  const float rough = guess * fmaf(x * guess * guess, -0.703952253F, 1.68191409F);
  const float error = fmaf(-x * rough, rough, 1);
  return fmaf(rough * error, fmaf(error, 0.375F, 0.5F), rough);
}

SPINDRIFT_PORTABLE float length(const vec3& a) { return sqrtf(dot(a, a)); }
/// Zero stays zero.
SPINDRIFT_PORTABLE vec3 direction_of(const vec3& a) { return a * inverse_sqrt(dot_add(a, a, kTiny * kTiny)); }

/// e^-x for x >= 0, and 0 once that would be under 1e-35.
SPINDRIFT_PORTABLE float decay(float x) {
  const float bounded = lesser(x, 81.0F);
  const float halvings = rintf(bounded * 1.44269504F);
  const float rest = fmaf(halvings, -2.12194440e-4F, fmaf(halvings, 0.693359375F, -bounded));
  const float series = polynomial(rest, 1, 1.0F, 1 / 2.0F, 1 / 6.0F, 1 / 24.0F, 1 / 120.0F, 1 / 720.0F, 1 / 5040.0F);
  return x < 81 ? series * std::bit_cast<float>((127 - static_cast<int>(halvings)) << 23) : 0;
}

/// The cosine and sine of an angle in turns. Exact at every quarter turn.
SPINDRIFT_PORTABLE vec2 on_circle(float turns) {
  const float wrapped = turns - rintf(turns);
  const float quarters = rintf(4 * wrapped);
  const float x = fmaf(quarters, -0.25F, wrapped) * kTau;
  const float sine = x * polynomial(x * x, 1, -1 / 6.0F, 1 / 120.0F, -1 / 5040.0F, 1 / 362880.0F);
  const float cosine = polynomial(x * x, 1, -1 / 2.0F, 1 / 24.0F, -1 / 720.0F, 1 / 40320.0F);
  const bool odd = fabsf(quarters) == 1;
  const float flip = fabsf(quarters) == 2 ? -1.0F : 1.0F;
  return {odd ? -quarters * sine : flip * cosine, odd ? quarters * cosine : flip * sine};
}

/// The part of `value` above the whole number below it.
SPINDRIFT_PORTABLE float fraction_of(float value) { return value - floorf(value); }
SPINDRIFT_PORTABLE double fraction_of(double value) { return value - floor(value); }

}  // namespace spindrift::kernels
