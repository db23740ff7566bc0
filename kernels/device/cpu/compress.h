// Stream compaction of a packet's chosen lanes: the one loop that compilers cannot vectorise unaided.
#pragma once

#include <array>
#include <bit>
#include <cstring>

#include "kernels/device/columns.h"
#include "kernels/maths/portable.h"

#ifdef __x86_64__
#include <immintrin.h>
#define SPINDRIFT_AVX2 gnu::target("avx2,fma,bmi,bmi2,popcnt")
#ifdef __clang__
#define SPINDRIFT_WIDEST "evex512"
#else
#define SPINDRIFT_WIDEST "prefer-vector-width=512"
#endif
#define SPINDRIFT_AVX512 gnu::target("avx2,fma,bmi,bmi2,popcnt,avx512f,avx512vl,avx512dq,avx512bw," SPINDRIFT_WIDEST)
#endif

namespace spindrift::kernels::cpu {

/// One bit for each lane fills a 64-bit mask.
constexpr int kPacketWidth = 64;

/// A bit for each of `Width` flags, with only the instructions that every target has.
template <int Width>
SPINDRIFT_PORTABLE uint64_t bits_of_flags(const uint32_t* flags) {
  uint64_t bits = 0;
#ifdef __x86_64__
  const auto four = [flags](int first) { return _mm_load_si128(reinterpret_cast<const __m128i*>(flags + first)); };
  for (int first = 0; first < Width; first += 16) {
    const __m128i bytes = _mm_packs_epi16(_mm_packs_epi32(four(first), four(first + 4)),
                                          _mm_packs_epi32(four(first + 8), four(first + 12)));
    bits |= static_cast<uint64_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_setzero_si128())) ^ 0xFFFF) << first;
  }
#else
  for (int lane = 0; lane < Width; ++lane) bits |= uint64_t{flags[lane] != 0} << lane;
#endif
  return bits;
}

/// Copies each run of chosen lanes in turn. Deaths are few, so the runs are long.
struct CompressByRuns {
  static uint64_t mask_of(const uint32_t* flags) { return bits_of_flags<kPacketWidth>(flags); }

  static void copy(const uint32_t* __restrict from, uint32_t* __restrict to) {
    for (int lane = 0; lane < kPacketWidth; ++lane) to[lane] = from[lane];
  }

  static void stream(const uint32_t* from, int lanes, uint32_t* to) {
    if (lanes == kPacketWidth) return copy(from, to);
    std::memcpy(to, from, lanes * sizeof(uint32_t));
  }

  static void store(const uint32_t* from, int planes, uint64_t chosen, uint32_t* to) {
    while (chosen != 0) {
      const int start = std::countr_zero(chosen);
      const int length = std::countr_one(chosen >> start);
      for (ptrdiff_t plane = 0; plane < planes; ++plane) {
        std::memcpy(to + plane * kChunkSize, from + plane * kPacketWidth + start, length * sizeof(uint32_t));
      }
      to += length;
      chosen &= chosen + (uint64_t{1} << start);
    }
  }
};

#ifdef __x86_64__
struct CompressAvx2 {
  static constexpr int kVector = 8;
  /// For each mask, the indices of its set bits, one to a byte.
  static constexpr auto kOrders = [] {
    std::array<uint64_t, 1 << kVector> orders{};
    for (size_t mask = 0; mask < orders.size(); ++mask) {
      for (int lane = kVector - 1; lane >= 0; --lane)
        orders[mask] = (mask >> lane & 1) != 0 ? orders[mask] << 8 | lane : orders[mask];
    }
    return orders;
  }();

  [[SPINDRIFT_AVX2]] static __m256i load(const uint32_t* from) {
    return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from));
  }

  [[SPINDRIFT_AVX2]] static uint64_t mask_of(const uint32_t* flags) {
    uint64_t mask = 0;
    for (int lane = 0; lane < kPacketWidth; lane += kVector) {
      mask |= static_cast<uint64_t>(_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_slli_epi32(load(flags + lane), 31))))
              << lane;
    }
    return mask;
  }

  [[SPINDRIFT_AVX2]] static void copy(const uint32_t* from, uint32_t* to) {
    for (int lane = 0; lane < kPacketWidth; lane += kVector)
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(to + lane), load(from + lane));
  }

  /// In whole cache lines, since streaming half of one is slow.
  [[SPINDRIFT_AVX2]] static void stream(const uint32_t* from, int lanes, uint32_t* to) {
    for (int lane = 0; lane < (lanes + 15) / 16 * 16; lane += kVector) {
      _mm256_stream_si256(reinterpret_cast<__m256i*>(to + lane), load(from + lane));
    }
  }

  /// May write past the last chosen lane, though never past where the packet came from.
  [[SPINDRIFT_AVX2]] static void store(const uint32_t* from, int planes, uint64_t chosen, uint32_t* to) {
    for (int lane = 0; lane < kPacketWidth; lane += kVector) {
      const auto mask = static_cast<uint8_t>(chosen >> lane);
      const __m256i order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(static_cast<int64_t>(kOrders[mask])));
      for (ptrdiff_t plane = 0; plane < planes; ++plane) {
        const __m256i packed = _mm256_permutevar8x32_epi32(load(from + plane * kPacketWidth + lane), order);
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(to + plane * kChunkSize), packed);
      }
      to += std::popcount(mask);
    }
  }
};

struct CompressAvx512 {
  static constexpr int kVector = 16;

  [[SPINDRIFT_AVX512]] static uint64_t mask_of(const uint32_t* flags) {
    uint64_t mask = 0;
    for (int lane = 0; lane < kPacketWidth; lane += kVector) {
      const __m512i vector = _mm512_load_si512(flags + lane);
      mask |= uint64_t{_mm512_test_epi32_mask(vector, vector)} << lane;
    }
    return mask;
  }

  [[SPINDRIFT_AVX512]] static void copy(const uint32_t* from, uint32_t* to) {
    for (int lane = 0; lane < kPacketWidth; lane += kVector)
      _mm512_storeu_si512(to + lane, _mm512_loadu_si512(from + lane));
  }

  [[SPINDRIFT_AVX512]] static void stream(const uint32_t* from, int lanes, uint32_t* to) {
    for (int lane = 0; lane < lanes; lane += kVector) {
      _mm512_stream_si512(reinterpret_cast<__m512i*>(to + lane), _mm512_load_si512(from + lane));
    }
  }

  /// May write past the last chosen lane, though never past where the packet came from.
  [[SPINDRIFT_AVX512]] static void store(const uint32_t* from, int planes, uint64_t chosen, uint32_t* to) {
    for (int lane = 0; lane < kPacketWidth; lane += kVector) {
      const auto mask = static_cast<__mmask16>(chosen >> lane);
      for (ptrdiff_t plane = 0; plane < planes; ++plane) {
        const __m512i vector = _mm512_load_si512(from + plane * kPacketWidth + lane);
        _mm512_storeu_si512(to + plane * kChunkSize, _mm512_mask_compress_epi32(vector, mask, vector));
      }
      to += std::popcount(mask);
    }
  }
};
#endif

}  // namespace spindrift::kernels::cpu
