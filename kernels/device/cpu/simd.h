// A number for each lane of a vector register. It behaves as the number does, so a law that is written over `Real`
// compiles to vector instructions, or does not compile.
#pragma once

#include <utility>

#include "kernels/device/cpu/instructions.h"
#include "kernels/maths/arithmetic.h"

namespace spindrift::kernels::cpu {
inline namespace SPINDRIFT_WIDTH {

template <class T>
struct Simd;

/// The result of a comparison.
template <>
struct Simd<bool> {
  using Element = bool;
  template <class U>
  using With = Simd<U>;

  instructions::Words words;  // 0 or -1

  Simd() = default;
  Simd(bool all) : words(instructions::Words{} - (all ? 1 : 0)) {}
  explicit Simd(instructions::Words lanes) : words(lanes) {}

  uint32_t bits() const { return instructions::sign_bits(words); }

  friend bool any(Simd a) { return a.bits() != 0; }
  friend Simd operator!(Simd a) { return Simd(~a.words); }
  friend Simd operator&(Simd a, Simd b) { return Simd(a.words & b.words); }
  friend Simd operator|(Simd a, Simd b) { return Simd(a.words | b.words); }
  friend Simd& operator&=(Simd& a, Simd b) { return a = a & b; }
  friend Simd& operator|=(Simd& a, Simd b) { return a = a | b; }
};
using Mask = Simd<bool>;

/// A 64-bit `T` takes two registers, and has arithmetic but no comparisons.
template <class T>
struct Simd {
  using Element = T;
  template <class U>
  using With = Simd<U>;
  using Part = Register<T>;
  static constexpr int kParts = sizeof(T) / 4;

  Part parts[kParts];

  Simd() = default;
  template <Scalar U>
    requires std::is_floating_point_v<T> || std::is_integral_v<U>
  Simd(U all) : Simd(from_parts([all](int) { return static_cast<T>(all) - Part{}; })) {}
  template <class U>
  explicit Simd(Simd<U> other) {
    if constexpr (sizeof(U) == sizeof(T)) {
      *this = from_parts([&](int part) { return __builtin_convertvector(other.parts[part], Part); });
    } else {
      typename VectorType<U, sizeof(other)>::Type from;
      std::memcpy(&from, other.parts, sizeof(from));
      const auto to = __builtin_convertvector(from, typename VectorType<T, sizeof(parts)>::Type);
      std::memcpy(parts, &to, sizeof(parts));
    }
  }

  static Simd from_parts(auto part) {
    Simd result;
    result.parts[0] = part(0);
    if constexpr (kParts == 2) result.parts[1] = part(1);
    return result;
  }
  static Simd load(const T* from) {
    using Unaligned [[gnu::aligned(4), gnu::may_alias]] = Part;
    return from_parts([from](int part) { return reinterpret_cast<const Unaligned*>(from)[part]; });
  }
  void store(T* to) const {
    using Unaligned [[gnu::aligned(4), gnu::may_alias]] = Part;
    for (int part = 0; part < kParts; ++part) reinterpret_cast<Unaligned*>(to)[part] = parts[part];
  }
  /// 0, 1, 2 and so on.
  static Simd counting() {
    return []<int... Lane>(std::integer_sequence<int, Lane...>) {
      return from_parts([](int) { return Part{Lane...}; });
    }(std::make_integer_sequence<int, kSimdLanes>{});
  }

  T operator[](int lane) const { return parts[0][lane]; }
  template <class U>
  Simd<U> bits_as() const {
    return Simd<U>::from_parts([this](int part) { return reinterpret_cast<Register<U>>(parts[part]); });
  }

  // clang-format off
  // NOLINTBEGIN(bugprone-macro-parentheses): these are declarations
#define SPINDRIFT_LANEWISE(...) { return from_parts([&](int part) { return __VA_ARGS__; }); }
#define SPINDRIFT_OPERATOR(sign)                                                                 \
  friend Simd operator sign(Simd a, Simd b) SPINDRIFT_LANEWISE(a.parts[part] sign b.parts[part]) \
  friend Simd& operator sign##=(Simd& a, Simd b) { return a = a sign b; }
#define SPINDRIFT_COMPARISON(sign) \
  friend Mask operator sign(Simd a, Simd b) requires(kParts == 1) { return Mask(a.parts[0] sign b.parts[0]); }
  // NOLINTEND(bugprone-macro-parentheses)

  SPINDRIFT_OPERATOR(+) SPINDRIFT_OPERATOR(-) SPINDRIFT_OPERATOR(*) SPINDRIFT_OPERATOR(/)
  SPINDRIFT_OPERATOR(&) SPINDRIFT_OPERATOR(|) SPINDRIFT_OPERATOR(^)
  SPINDRIFT_COMPARISON(<) SPINDRIFT_COMPARISON(<=) SPINDRIFT_COMPARISON(==)
  SPINDRIFT_COMPARISON(>) SPINDRIFT_COMPARISON(>=) SPINDRIFT_COMPARISON(!=)
  friend Simd operator-(Simd a) SPINDRIFT_LANEWISE(-a.parts[part])
  friend Simd operator~(Simd a) SPINDRIFT_LANEWISE(~a.parts[part])
  friend Simd operator<<(Simd a, int bits) SPINDRIFT_LANEWISE(a.parts[part] << bits)
  friend Simd operator<<(Simd a, Simd bits) SPINDRIFT_LANEWISE(a.parts[part] << bits.parts[part])
  friend Simd operator>>(Simd a, int bits) SPINDRIFT_LANEWISE(a.parts[part] >> bits)

  friend Simd lesser(Simd a, Simd b) SPINDRIFT_LANEWISE(instructions::lesser(a.parts[part], b.parts[part]))
  friend Simd greater(Simd a, Simd b) SPINDRIFT_LANEWISE(instructions::greater(a.parts[part], b.parts[part]))
  friend Simd mul_add(Simd a, Simd b, Simd c)
      SPINDRIFT_LANEWISE(instructions::mul_add(a.parts[part], b.parts[part], c.parts[part]))
  friend Simd sqrtf(Simd a) SPINDRIFT_LANEWISE(instructions::square_root(a.parts[part]))
  friend Simd rintf(Simd a) SPINDRIFT_LANEWISE(instructions::round_to_even(a.parts[part]))
  friend Simd round_down(Simd a) SPINDRIFT_LANEWISE(instructions::round_down(a.parts[part]))
  // clang-format on

#undef SPINDRIFT_COMPARISON
#undef SPINDRIFT_OPERATOR
#undef SPINDRIFT_LANEWISE

                          friend Simd fabsf(Simd a) {
    return (a.template bits_as<int32_t>() & 0x7FFFFFFF).template bits_as<T>();
  }
  friend Simd saturate(Simd a) { return lesser(greater(a, 0), 1); }
};

template <class T>
Simd<T> load_run(const T* array, Simd<int32_t> index) {
  return Simd<T>::load(array + index[0]);
}
template <class T>
void store_run(T* array, Simd<int32_t> index, std::type_identity_t<Simd<T>> values) {
  values.store(array + index[0]);
}

/// As `load_run`, for elements of four floats.
inline Vec4<Simd<float>> load_fours(const float* array, Simd<int32_t> index) {
  const auto every_other = []<int... Lane>(std::integer_sequence<int, Lane...>) {
    return [](Simd<float> a, Simd<float> b) {
      return Vec2<Simd<float>>(
          Simd<float>::from_parts([&](int) { return __builtin_shufflevector(a.parts[0], b.parts[0], 2 * Lane...); }),
          Simd<float>::from_parts(
              [&](int) { return __builtin_shufflevector(a.parts[0], b.parts[0], 2 * Lane + 1 ...); }));
    };
  }(std::make_integer_sequence<int, kSimdLanes>{});
  const auto part = [&](int64_t number) {
    return Simd<float>::load(array + int64_t{4} * index[0] + number * kSimdLanes);
  };
  const auto [low, high] = std::pair(every_other(part(0), part(1)), every_other(part(2), part(3)));
  const auto [x_z, y_w] = std::pair(every_other(low.x, high.x), every_other(low.y, high.y));
  return {x_z.x, y_w.x, x_z.y, y_w.y};
}

/// `T` with `Real` for its numbers. It is a number, a Vector, or a struct whose one template parameter is its `Real`.
template <class T, class Real>
struct Rebound;
template <Scalar T, class Real>
struct Rebound<T, Real> {
  using Type = Like<Real, T>;
};
template <template <class> class Struct, class T, class Real>
struct Rebound<Struct<T>, Real> {
  using Type = Struct<Real>;
};
template <class T, class Real>
struct Rebound<Simd<T>, Real> {
  using Type = Like<Real, T>;
};
template <int Length, class T, class Real>
struct Rebound<Vector<Length, T>, Real> {
  using Type = Vector<Length, typename Rebound<T, Real>::Type>;
};
template <class T>
using Widened = typename Rebound<T, Simd<float>>::Type;
template <class T>
using Narrowed = typename Rebound<T, float>::Type;

/// Calls `action` with the number of each register of a widened struct, which holds one word of every lane.
template <class T>
void for_each_register(auto action) {
  [&]<int... Word>(std::integer_sequence<int, Word...>) {
    (action(Word), ...);
  }(std::make_integer_sequence<int, sizeof(T) / sizeof(Mask)>{});
}

using AnyWords [[gnu::may_alias]] = instructions::Words;
inline instructions::Words register_of(const auto& value, int word) {
  return reinterpret_cast<const AnyWords*>(&value)[word];
}
inline void set_register(auto& value, int word, instructions::Words words) {
  reinterpret_cast<AnyWords*>(&value)[word] = words;
}

template <class A, class B>
auto choose(Mask first, const A& a, const B& b) {
  if constexpr (Number<A>) {
    using Result = Simd<std::common_type_t<Narrowed<A>, Narrowed<B>>>;
    return Result::from_parts([&](int) { return first.words < 0 ? Result(a).parts[0] : Result(b).parts[0]; });
  } else {
    const Widened<A>& from_a = a;
    const Widened<A>& from_b = b;
    Widened<A> chosen;
    for_each_register<Widened<A>>([&](int word) {
      set_register(chosen, word, first.words < 0 ? register_of(from_a, word) : register_of(from_b, word));
    });
    return chosen;
  }
}

/// Joins the lanes of a register in pairs, until one is left.
template <int Stride = kSimdLanes / 2, class T>
T fold_lanes(auto join, Simd<T> values) {
  if constexpr (Stride == 0) {
    return values[0];
  } else {
    const auto swapped = [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
      return Simd<T>::from_parts(
          [&](int) { return __builtin_shufflevector(values.parts[0], values.parts[0], (Lane ^ Stride)...); });
    }(std::make_integer_sequence<int, kSimdLanes>{});
    return fold_lanes<Stride / 2>(join, join(swapped, values));
  }
}

inline uint32_t sum_of_lanes(Simd<uint32_t> values) {
  return fold_lanes([](auto a, auto b) { return a + b; }, values);
}
inline int highest_lane(Simd<int32_t> values) {
  return fold_lanes([](auto a, auto b) { return greater(a, b); }, values);
}

/// One lane of a widened value, put back on destruction.
template <class T>
class Picked {
 public:
  using Plain = Narrowed<std::remove_const_t<T>>;

  Picked(T& vector, unsigned lane) : vector_(vector), lane_(lane) {
    const auto read = [this](ptrdiff_t word) {
      return reinterpret_cast<const AnyWord*>(&vector_)[word * kSimdLanes + lane_];
    };
    if constexpr (kIsFlag) {
      value_ = read(0) != 0;
    } else {
      value_ = from_words<Plain>(read);
    }
  }
  Picked(const Picked&) = delete;
  Picked& operator=(const Picked&) = delete;
  ~Picked() {
    if constexpr (!std::is_const_v<T>) {
      const auto write = [this](ptrdiff_t word, uint32_t bits) {
        reinterpret_cast<AnyWord*>(&vector_)[word * kSimdLanes + lane_] = bits;
      };
      if constexpr (kIsFlag) {
        write(0, value_ ? ~0U : 0);
      } else {
        for_each_word<Plain>([&](int word) { write(word, word_of(value_, word)); });
      }
    }
  }

  Plain& operator*() { return value_; }

 private:
  static constexpr bool kIsFlag = std::is_same_v<Plain, bool>;
  using AnyWord [[gnu::may_alias]] = uint32_t;

  T& vector_;
  ptrdiff_t lane_;
  Plain value_;
};

template <class Action, class... Values>
void one_by_one(Mask flags, Action action, Values&... values) {
  for (uint32_t left = flags.bits(); left != 0; left &= left - 1)
    action(*Picked<Values>(values, __builtin_ctz(left))...);
}

}  // namespace SPINDRIFT_WIDTH
}  // namespace spindrift::kernels::cpu
