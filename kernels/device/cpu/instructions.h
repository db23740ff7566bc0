// The few operations that the compilers' vector extensions lack, for the vector width that this file is compiled at:
// AVX-512, AVX2, SSE2 or NEON. All give the bits that IEEE 754 and the GPU do.
#pragma once

#include <array>
#include <cmath>
#include <cstring>

#include "kernels/maths/portable.h"

#ifndef SPINDRIFT_VECTOR_BITS
#define SPINDRIFT_VECTOR_BITS 128
#endif

#if SPINDRIFT_VECTOR_BITS == 512
#include <immintrin.h>
#define SPINDRIFT_WIDTH avx512
#elif SPINDRIFT_VECTOR_BITS == 256
#include <immintrin.h>
#define SPINDRIFT_WIDTH avx2
#elif defined(__x86_64__)
#include <emmintrin.h>
#define SPINDRIFT_WIDTH sse2
#elif defined(__aarch64__)
#include <arm_neon.h>
#define SPINDRIFT_WIDTH neon
#else
#error "Spindrift needs an x86-64 or an AArch64 processor"
#endif

namespace spindrift::kernels::cpu {
inline namespace SPINDRIFT_WIDTH {

constexpr int kVectorBits = SPINDRIFT_VECTOR_BITS;
constexpr int kSimdLanes = kVectorBits / 32;

template <class T, int Bytes>
struct VectorType {
  using Type [[gnu::vector_size(Bytes)]] = T;
};
template <class T>
using Register = typename VectorType<T, kVectorBits / 8>::Type;

namespace instructions {

using Floats = Register<float>;
using Doubles = Register<double>;
using Words = Register<int32_t>;

/// Minimum and maximum as comparisons. x86 has those for floats as single instructions.
template <class Vector>
Vector lesser(Vector a, Vector b) {
  return a < b ? a : b;
}
template <class Vector>
Vector greater(Vector a, Vector b) {
  return a > b ? a : b;
}

#if SPINDRIFT_VECTOR_BITS == 512

// The masked forms spare g++ 12 a false warning.
constexpr __mmask16 kAll = 0xFFFF;
inline Floats mul_add(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }
inline Floats lesser(Floats a, Floats b) { return _mm512_maskz_min_ps(kAll, a, b); }
inline Floats greater(Floats a, Floats b) { return _mm512_maskz_max_ps(kAll, a, b); }
inline Floats square_root(Floats a) { return _mm512_maskz_sqrt_ps(kAll, a); }
inline Floats round_to_even(Floats a) { return _mm512_maskz_roundscale_ps(kAll, a, _MM_FROUND_NO_EXC); }
inline Floats round_down(Floats a) { return _mm512_maskz_roundscale_ps(kAll, a, _MM_FROUND_FLOOR); }
inline Doubles round_down(Doubles a) { return _mm512_maskz_roundscale_pd(0xFF, a, _MM_FROUND_FLOOR); }
inline uint32_t sign_bits(Words a) { return _mm512_movepi32_mask(reinterpret_cast<__m512i>(a)); }
inline void stream(uint32_t* to, Words a) {
  _mm512_stream_si512(reinterpret_cast<__m512i*>(to), reinterpret_cast<__m512i>(a));
}
inline Words compress(Words a, uint32_t chosen) {
  return reinterpret_cast<Words>(_mm512_mask_compress_epi32(
      reinterpret_cast<__m512i>(a), static_cast<__mmask16>(chosen), reinterpret_cast<__m512i>(a)));
}

#elif SPINDRIFT_VECTOR_BITS == 256

inline Floats mul_add(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
inline Floats lesser(Floats a, Floats b) { return _mm256_min_ps(a, b); }
inline Floats greater(Floats a, Floats b) { return _mm256_max_ps(a, b); }
inline Floats square_root(Floats a) { return _mm256_sqrt_ps(a); }
inline Floats round_to_even(Floats a) { return _mm256_round_ps(a, _MM_FROUND_NO_EXC); }
inline Floats round_down(Floats a) { return _mm256_floor_ps(a); }
inline Doubles round_down(Doubles a) { return _mm256_floor_pd(a); }
inline uint32_t sign_bits(Words a) { return _mm256_movemask_ps(reinterpret_cast<Floats>(a)); }
inline void stream(uint32_t* to, Words a) {
  _mm256_stream_si256(reinterpret_cast<__m256i*>(to), reinterpret_cast<__m256i>(a));
}
inline Words compress(Words a, uint32_t chosen) {
  // For each mask, the indices of its set bits, one to a byte.
  static constexpr auto kOrders = [] {
    std::array<int64_t, 1 << kSimdLanes> orders{};
    for (size_t mask = 0; mask < orders.size(); ++mask) {
      for (int lane = kSimdLanes - 1; lane >= 0; --lane)
        orders[mask] = (mask >> lane & 1) != 0 ? orders[mask] << 8 | lane : orders[mask];
    }
    return orders;
  }();
  const __m256i order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(kOrders[chosen]));
  return reinterpret_cast<Words>(_mm256_permutevar8x32_epi32(reinterpret_cast<__m256i>(a), order));
}

#else

inline Words compress(Words a, uint32_t chosen) {
  int32_t packed[kSimdLanes + 1] = {};
  for (uint32_t lane = 0, place = 0; lane < kSimdLanes; place += chosen >> lane++ & 1) packed[place] = a[lane];
  std::memcpy(&a, packed, sizeof(a));
  return a;
}

#ifdef __x86_64__

inline Floats lesser(Floats a, Floats b) { return _mm_min_ps(a, b); }
inline Floats greater(Floats a, Floats b) { return _mm_max_ps(a, b); }
inline Floats square_root(Floats a) { return _mm_sqrt_ps(a); }
inline uint32_t sign_bits(Words a) { return _mm_movemask_ps(reinterpret_cast<Floats>(a)); }
inline void stream(uint32_t* to, Words a) {
  _mm_stream_si128(reinterpret_cast<__m128i*>(to), reinterpret_cast<__m128i>(a));
}

/// SSE2 has no fused multiply-add. In doubles the product is exact, and rounding the sum twice can go wrong only
/// halfway between two floats, or among the denormals. The C library does those.
[[gnu::noinline]] inline Floats mul_add(Floats a, Floats b, Floats c) {
  const auto upper = [](Floats all) { return _mm_cvtps_pd(_mm_movehl_ps(all, all)); };
  const Doubles low = _mm_cvtps_pd(a) * _mm_cvtps_pd(b) + _mm_cvtps_pd(c);
  const Doubles high = upper(a) * upper(b) + upper(c);
  const Floats sum = _mm_movelh_ps(_mm_cvtpd_ps(low), _mm_cvtpd_ps(high));
  const Words dropped =
      __builtin_shufflevector(reinterpret_cast<Words>(low), reinterpret_cast<Words>(high), 0, 2, 4, 6);
  const Words size = reinterpret_cast<Words>(sum) & 0x7FFFFFFF;
  if (sign_bits(((dropped & 0x1FFFFFFF) == 0x10000000) | ((size > 0) & (size <= 0x00800000))) == 0) [[likely]]
    return sum;
  return Floats{fmaf(a[0], b[0], c[0]), fmaf(a[1], b[1], c[1]), fmaf(a[2], b[2], c[2]), fmaf(a[3], b[3], c[3])};
}

/// Nor can it round. Adding the least number that has no fraction bits does.
template <class Vector>
Vector round_to_even(Vector a) {
  using Bits = decltype(a < a);
  const Vector whole = Vector{} + (sizeof(a[0]) == sizeof(float) ? 0x1p23F : 0x1p52F);
  const Bits sign = reinterpret_cast<Bits>(a) & reinterpret_cast<Bits>(-Vector{});
  const auto size = reinterpret_cast<Vector>(reinterpret_cast<Bits>(a) ^ sign);
  return size < whole ? reinterpret_cast<Vector>(reinterpret_cast<Bits>((size + whole) - whole) | sign) : a;
}
template <class Vector>
Vector round_down(Vector a) {
  const Vector nearest = round_to_even(a);
  return nearest > a ? nearest - 1 : nearest;
}

#else

inline Floats mul_add(Floats a, Floats b, Floats c) { return vfmaq_f32(c, a, b); }
inline Floats square_root(Floats a) { return vsqrtq_f32(a); }
inline Floats round_to_even(Floats a) { return vrndnq_f32(a); }
inline Floats round_down(Floats a) { return vrndmq_f32(a); }
inline Doubles round_down(Doubles a) { return vrndmq_f64(a); }
inline uint32_t sign_bits(Words a) { return vaddvq_s32((a >> 31) & Words{1, 2, 4, 8}); }
inline void stream(uint32_t* to, Words a) { std::memcpy(to, &a, sizeof(a)); }

#endif
#endif

/// Makes streamed stores visible to other threads.
inline void finish_streaming() {
#ifdef __x86_64__
  _mm_sfence();
#endif
}

}  // namespace instructions
}  // namespace SPINDRIFT_WIDTH
}  // namespace spindrift::kernels::cpu
