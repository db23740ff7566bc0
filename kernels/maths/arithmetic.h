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
SPINDRIFT_PORTABLE T clamped(T value, std::type_identity_t<T> low, std::type_identity_t<T> high) {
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
template <int Length, class A, Number B, class C>
SPINDRIFT_PORTABLE auto mul_add(const Vector<Length, A>& a, B b, const Vector<Length, C>& c) {
  using Real = decltype(mul_add(a.x, b, c.x));
  return Vector<Length, Real>(a).with(c, [b](Real factor, Real term) { return mul_add(factor, b, term); });
}
template <class A, class B>
SPINDRIFT_PORTABLE auto dot_add(const Vec3<A>& a, const Vec3<B>& b, Number auto c) {
  return mul_add(a.z, b.z, mul_add(a.y, b.y, mul_add(a.x, b.x, c)));
}
template <class A, class B>
SPINDRIFT_PORTABLE auto dot(const Vec3<A>& a, const Vec3<B>& b) {
  return mul_add(a.z, b.z, mul_add(a.y, b.y, a.x * b.x));
}
template <class A, class B>
SPINDRIFT_PORTABLE Vec3<std::common_type_t<A, B>> cross(const Vec3<A>& a, const Vec3<B>& b) {
  return {mul_add(a.y, b.z, -(a.z * b.y)), mul_add(a.z, b.x, -(a.x * b.z)), mul_add(a.x, b.y, -(a.y * b.x))};
}
template <class Real>
SPINDRIFT_PORTABLE Vec3<Real> magnitudes(const Vec3<Real>& a) {
  return {fabsf(a.x), fabsf(a.y), fabsf(a.z)};
}
template <class Real>
SPINDRIFT_PORTABLE Real least_of(const Vec3<Real>& a) {
  return lesser(lesser(a.x, a.y), a.z);
}
template <class Real>
SPINDRIFT_PORTABLE Real greatest_of(const Vec3<Real>& a) {
  return greater(greater(a.x, a.y), a.z);
}
SPINDRIFT_PORTABLE auto sign_of(Number auto value) { return choose(value < 0, -1.0F, 1.0F); }

/// The coefficients run from the constant term up.
template <class Real, class... Higher>
SPINDRIFT_PORTABLE Real polynomial(Real x, float lowest, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return lowest;
  } else {
    return mul_add(polynomial(x, higher...), x, lowest);
  }
}

/// Within 2 ulp for a positive normal float, at half the cost of a root and a division: a guess from
/// the exponent, one Newton step with Kadlec's constants, and one step of third order.
template <Floating Real>
SPINDRIFT_PORTABLE Real inverse_sqrt(Real x) {
  const Real guess = bits_as<float>(0x5F1FFFF9U - (bits_as<uint32_t>(x) >> 1));
  const Real rough = guess * mul_add(x * guess * guess, -0.703952253F, 1.68191409F);
  const Real error = mul_add(-(x * rough), rough, 1);
  return mul_add(rough * error, mul_add(error, 0.375F, 0.5F), rough);
}

template <class Real>
SPINDRIFT_PORTABLE Real length(const Vec3<Real>& a) {
  return sqrtf(dot(a, a));
}
/// Zero stays zero.
template <class Real>
SPINDRIFT_PORTABLE Vec3<Real> direction_of(const Vec3<Real>& a) {
  return a * inverse_sqrt(dot_add(a, a, kTiny * kTiny));
}

/// e^-x for x >= 0, and 0 once that would be under 1e-35.
template <Floating Real>
SPINDRIFT_PORTABLE Real decay(Real x) {
  const Real bounded = lesser(x, 81.0F);
  const Real halvings = rintf(bounded * 1.44269504F);
  const Real rest = mul_add(halvings, -2.12194440e-4F, mul_add(halvings, 0.693359375F, -bounded));
  const Real series = polynomial(rest, 1, 1.0F, 1 / 2.0F, 1 / 6.0F, 1 / 24.0F, 1 / 120.0F, 1 / 720.0F, 1 / 5040.0F);
  return choose(x < 81, series * bits_as<float>((127 - convert<int32_t>(halvings)) << 23), 0);
}

/// The cosine and sine of an angle in turns. Exact at every quarter turn.
template <Floating Real>
SPINDRIFT_PORTABLE Vec2<Real> on_circle(Real turns) {
  const Real wrapped = turns - rintf(turns);
  const Real quarters = rintf(4 * wrapped);
  const Real x = mul_add(quarters, -0.25F, wrapped) * kTau;
  const Real sine = x * polynomial(x * x, 1, -1 / 6.0F, 1 / 120.0F, -1 / 5040.0F, 1 / 362880.0F);
  const Real cosine = polynomial(x * x, 1, -1 / 2.0F, 1 / 24.0F, -1 / 720.0F, 1 / 40320.0F);
  const Bool<Real> odd = fabsf(quarters) == 1;
  const Real flip = choose(fabsf(quarters) == 2, -1.0F, 1.0F);
  return {choose(odd, -quarters * sine, flip * cosine), choose(odd, quarters * cosine, flip * sine)};
}

SPINDRIFT_PORTABLE float round_down(float value) { return floorf(value); }
SPINDRIFT_PORTABLE double round_down(double value) { return floor(value); }
/// The part of `value` above the whole number below it.
SPINDRIFT_PORTABLE auto fraction_of(Number auto value) { return value - round_down(value); }

}  // namespace spindrift::kernels
