// Small vectors, with GLSL's names. They convert to and from glm's, which the host uses. Unlike those, a component can
// be a SIMD vector.
#pragma once

#include <glm/fwd.hpp>

#include <type_traits>

#include "kernels/maths/numbers.h"

// g++ 12 will not split a const struct into scalars, and so keeps it out of registers. One mutable member stops it
// from treating anything that holds a vector as read-only.
#if defined(__CUDACC__) || defined(__clang__)
#define SPINDRIFT_NOT_READ_ONLY
#else
#define SPINDRIFT_NOT_READ_ONLY mutable
#endif

namespace spindrift::kernels {

/// A Vector or a glm vector with at least `Length` components.
template <class V, int Length>
concept VectorOf = requires(V vector) { vector.y; } && sizeof(V) >= Length * sizeof(V::x);

/// Whether `V` becomes a vector of `T` with no loss: it has those components, or one value for all their lanes.
template <class V, int Length, class T>
constexpr bool kIsSameShape = (std::is_same_v<decltype(V::x), T> || std::is_same_v<Like<T, decltype(V::x)>, T>) &&
                              sizeof(V) == Length * sizeof(V::x);

template <int Length, class T>
struct Vector;

/// Component by component.
template <class V, class T>
struct VectorOperators {
  SPINDRIFT_PORTABLE friend constexpr V operator+(const V& a, const V& b) {
    return a.with(b, [](T p, T q) { return p + q; });
  }
  SPINDRIFT_PORTABLE friend constexpr V operator-(const V& a, const V& b) {
    return a.with(b, [](T p, T q) { return p - q; });
  }
  SPINDRIFT_PORTABLE friend constexpr V operator*(const V& a, const V& b) {
    return a.with(b, [](T p, T q) { return p * q; });
  }
  SPINDRIFT_PORTABLE friend constexpr V operator/(const V& a, const V& b) {
    return a.with(b, [](T p, T q) { return p / q; });
  }
  SPINDRIFT_PORTABLE friend constexpr V operator>>(const V& a, T b) {
    return a.with(V(b), [](T p, T q) { return p >> q; });
  }
  SPINDRIFT_PORTABLE friend constexpr V operator&(const V& a, T b) {
    return a.with(V(b), [](T p, T q) { return p & q; });
  }
  SPINDRIFT_PORTABLE friend constexpr V operator+(const V& a, T b) { return a + V(b); }
  SPINDRIFT_PORTABLE friend constexpr V operator-(const V& a, T b) { return a - V(b); }
  SPINDRIFT_PORTABLE friend constexpr V operator*(const V& a, T b) { return a * V(b); }
  SPINDRIFT_PORTABLE friend constexpr V operator/(const V& a, T b) { return a / V(b); }
  SPINDRIFT_PORTABLE friend constexpr V operator*(T a, const V& b) { return V(a) * b; }
  SPINDRIFT_PORTABLE friend constexpr V operator/(T a, const V& b) { return V(a) / b; }
  SPINDRIFT_PORTABLE friend constexpr V operator-(const V& a) {
    return a.with(a, [](T p, T) { return -p; });
  }
  SPINDRIFT_PORTABLE friend constexpr V& operator+=(V& a, const V& b) { return a = a + b; }
  SPINDRIFT_PORTABLE friend constexpr V& operator-=(V& a, const V& b) { return a = a - b; }
  SPINDRIFT_PORTABLE friend constexpr V& operator*=(V& a, const V& b) { return a = a * b; }
  SPINDRIFT_PORTABLE friend constexpr V& operator*=(V& a, T b) { return a = a * b; }
};

template <class T>
struct Vector<2, T> : VectorOperators<Vector<2, T>, T> {
  SPINDRIFT_NOT_READ_ONLY T x;
  T y;

  Vector() = default;
  SPINDRIFT_PORTABLE constexpr explicit Vector(T all) : x(all), y(all) {}
  SPINDRIFT_PORTABLE constexpr Vector(Number auto x0, Number auto y0) : x(static_cast<T>(x0)), y(static_cast<T>(y0)) {}
  template <VectorOf<2> Other>
  SPINDRIFT_PORTABLE constexpr explicit(!kIsSameShape<Other, 2, T>) Vector(const Other& other)
      : Vector(other.x, other.y) {}
  template <class U>
  SPINDRIFT_PORTABLE explicit(!std::is_same_v<U, T>) operator glm::vec<2, U>() const {
    return {x, y};
  }

  SPINDRIFT_PORTABLE constexpr Vector with(const Vector& other, auto action) const {
    return {action(x, other.x), action(y, other.y)};
  }
  SPINDRIFT_PORTABLE friend constexpr bool operator==(const Vector& a, const Vector& b) {
    return a.x == b.x && a.y == b.y;
  }
};

template <class T>
struct Vector<3, T> : VectorOperators<Vector<3, T>, T> {
  SPINDRIFT_NOT_READ_ONLY T x;
  T y, z;

  Vector() = default;
  SPINDRIFT_PORTABLE constexpr explicit Vector(T all) : x(all), y(all), z(all) {}
  SPINDRIFT_PORTABLE constexpr Vector(Number auto x0, Number auto y0, Number auto z0)
      : x(static_cast<T>(x0)), y(static_cast<T>(y0)), z(static_cast<T>(z0)) {}
  SPINDRIFT_PORTABLE constexpr Vector(const Vector<2, T>& first, T last) : x(first.x), y(first.y), z(last) {}
  template <VectorOf<3> Other>
  SPINDRIFT_PORTABLE constexpr explicit(!kIsSameShape<Other, 3, T>) Vector(const Other& other)
      : Vector(other.x, other.y, other.z) {}
  template <class U>
  SPINDRIFT_PORTABLE explicit(!std::is_same_v<U, T>) operator glm::vec<3, U>() const {
    return {x, y, z};
  }

  SPINDRIFT_PORTABLE constexpr Vector with(const Vector& other, auto action) const {
    return {action(x, other.x), action(y, other.y), action(z, other.z)};
  }
  SPINDRIFT_PORTABLE friend constexpr bool operator==(const Vector& a, const Vector& b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
  }
};

template <class T>
struct Vector<4, T> : VectorOperators<Vector<4, T>, T> {
  SPINDRIFT_NOT_READ_ONLY T x;
  T y, z, w;

  Vector() = default;
  SPINDRIFT_PORTABLE constexpr explicit Vector(T all) : x(all), y(all), z(all), w(all) {}
  SPINDRIFT_PORTABLE constexpr Vector(Number auto x0, Number auto y0, Number auto z0, Number auto w0)
      : x(static_cast<T>(x0)), y(static_cast<T>(y0)), z(static_cast<T>(z0)), w(static_cast<T>(w0)) {}
  SPINDRIFT_PORTABLE constexpr Vector(const Vector<3, T>& first, T last)
      : x(first.x), y(first.y), z(first.z), w(last) {}
  template <VectorOf<4> Other>
  SPINDRIFT_PORTABLE constexpr explicit(!kIsSameShape<Other, 4, T>) Vector(const Other& other)
      : Vector(other.x, other.y, other.z, other.w) {}
  template <class U>
  SPINDRIFT_PORTABLE explicit(!std::is_same_v<U, T>) operator glm::vec<4, U>() const {
    return {x, y, z, w};
  }

  SPINDRIFT_PORTABLE constexpr Vector with(const Vector& other, auto action) const {
    return {action(x, other.x), action(y, other.y), action(z, other.z), action(w, other.w)};
  }
  SPINDRIFT_PORTABLE friend constexpr bool operator==(const Vector& a, const Vector& b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
  }
};

// A vector that all lanes share, and a number that differs between them.
template <int Length, Scalar T, Wide Real>
SPINDRIFT_PORTABLE Vector<Length, Real> operator*(const Vector<Length, T>& a, Real b) {
  return Vector<Length, Real>(a) * b;
}

template <class Real>
using Vec2 = Vector<2, Real>;
template <class Real>
using Vec3 = Vector<3, Real>;
template <class Real>
using Vec4 = Vector<4, Real>;

using vec2 = Vector<2, float>;
using vec3 = Vector<3, float>;
using vec4 = Vector<4, float>;
using dvec3 = Vector<3, double>;
using ivec2 = Vector<2, int32_t>;
using ivec3 = Vector<3, int32_t>;
using uvec3 = Vector<3, uint32_t>;
using uvec4 = Vector<4, uint32_t>;

/// As `load_run`, for elements of four floats.
SPINDRIFT_PORTABLE vec4 load_fours(const float* array, int64_t index) {
  return {array[4 * index], array[4 * index + 1], array[4 * index + 2], array[4 * index + 3]};
}

}  // namespace spindrift::kernels
