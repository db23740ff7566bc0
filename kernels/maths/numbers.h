// The types of number that a law works on. It is written once, over a type `Real`: a float on a GPU and on the host,
// and on a CPU's lanes a SIMD vector of floats (kernels/device/cpu/simd.h).
//
// So a law has no `if` or `?:` on a particle's own values. It has `choose`, and `if (any(...))` round work that few
// particles need.
#pragma once

#include <bit>

#include "kernels/maths/portable.h"

namespace spindrift::kernels {

template <class T>
concept Scalar = std::is_arithmetic_v<T>;
template <class T>
concept Wide = requires { typename T::Element; };
template <class T>
concept Number = Scalar<T> || Wide<T>;

template <class Other, class T>
struct SameLanes {
  using Type = T;
};
template <Wide Other, class T>
struct SameLanes<Other, T> {
  using Type = typename Other::template With<T>;
};

/// A `T` for each lane that `Other` has.
template <class Other, class T>
using Like = typename SameLanes<Other, T>::Type;

template <class T>
concept Floating = std::is_same_v<T, Like<T, float>>;

template <class Real>
using Int = Like<Real, int32_t>;
template <class Real>
using Uint = Like<Real, uint32_t>;
template <class Real>
using Bool = Like<Real, bool>;

/// `static_cast`, lane by lane.
template <class T, Number From>
SPINDRIFT_PORTABLE Like<From, T> convert(From value) {
  return static_cast<Like<From, T>>(value);
}

/// `std::bit_cast`, lane by lane.
template <class T, Number From>
SPINDRIFT_PORTABLE Like<From, T> bits_as(From value) {
  if constexpr (Wide<From>) {
    return value.template bits_as<T>();
  } else {
    return std::bit_cast<T>(value);
  }
}

SPINDRIFT_PORTABLE bool any(bool flag) { return flag; }
SPINDRIFT_PORTABLE uint32_t sum_of_lanes(uint32_t value) { return value; }
SPINDRIFT_PORTABLE int highest_lane(int value) { return value; }

/// Calls `action` with the plain values of each flagged lane, for work that has no vector form.
SPINDRIFT_PORTABLE void one_by_one(bool flag, auto action, auto&... values) {
  if (flag) action(values...);
}

template <Number A, Number B>
SPINDRIFT_PORTABLE std::common_type_t<A, B> choose(bool first, A a, B b) {
  using Result = std::common_type_t<A, B>;
  return first ? static_cast<Result>(a) : static_cast<Result>(b);
}

/// The elements of `array` from the first lane of `index` on, one for each lane.
template <class T>
SPINDRIFT_PORTABLE T load_run(const T* array, int64_t index) {
  return array[index];
}
template <class T>
SPINDRIFT_PORTABLE void store_run(T* array, int64_t index, std::type_identity_t<T> value) {
  array[index] = value;
}

}  // namespace spindrift::kernels
