// What lets one header compile for both devices.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <type_traits>

#ifdef __CUDACC__
#define SPINDRIFT_PORTABLE __host__ __device__ __forceinline__
/// For long, rarely run functions. Not inlining them keeps kernels small.
#define SPINDRIFT_SELDOM inline __host__ __device__ __noinline__
/// For long functions that a CPU calls one lane at a time. They stay out of its vector code.
#define SPINDRIFT_SCALAR SPINDRIFT_PORTABLE
#else
// Kernels are compiled once for each vector width. A function's symbol has the width in it, or the linker could give
// every caller a copy with instructions that the processor lacks.
#if SPINDRIFT_VECTOR_BITS == 512
#define SPINDRIFT_PORTABLE __attribute__((abi_tag("avx512"))) inline
#elif SPINDRIFT_VECTOR_BITS == 256
#define SPINDRIFT_PORTABLE __attribute__((abi_tag("avx2"))) inline
#else
#define SPINDRIFT_PORTABLE inline
#endif
#define SPINDRIFT_SELDOM __attribute__((noinline)) SPINDRIFT_PORTABLE
#define SPINDRIFT_SCALAR SPINDRIFT_SELDOM
#endif

/// For invariants that only a bug can break. It is on in every CPU build and off on the GPU, which runs the same code.
/// Keep assertions out of loops over lanes.
#ifdef __CUDA_ARCH__
#define SPINDRIFT_ASSERT(...) static_cast<void>(0)
#else
#define SPINDRIFT_ASSERT(...) \
  ((__VA_ARGS__) ? static_cast<void>(0) : ::spindrift::kernels::fail_assertion(#__VA_ARGS__, __FILE__, __LINE__))
#endif

namespace spindrift::kernels {

/// An array in the memory of the device that runs the kernel.
template <class T>
struct Span {
  T* data = nullptr;
  int size = 0;

  SPINDRIFT_PORTABLE T* begin() const { return data; }
  SPINDRIFT_PORTABLE T* end() const { return data + size; }
  SPINDRIFT_PORTABLE T& operator[](int index) const { return data[index]; }
  SPINDRIFT_PORTABLE T& back() const { return data[size - 1]; }

  /// Binary search: the index of the last element for which `precedes` holds, or 0 if none. Such elements must come
  /// first.
  template <class Test>
  SPINDRIFT_PORTABLE int last_that(Test precedes) const {
    int low = 0;
    // With no branch on the data, a CPU overlaps one search with the next.
    for (int left = size; left > 1; left -= left / 2) low += precedes(data[low + left / 2]) ? left / 2 : 0;
    return low;
  }
};

/// Adds to an integer that other threads share, and returns what it was. The total does not depend on their order.
template <class Integer>
SPINDRIFT_PORTABLE Integer atomic_add(Integer& total, std::type_identity_t<Integer> amount) {
#ifdef __CUDA_ARCH__
  using Word = std::conditional_t<sizeof(Integer) == 8, unsigned long long, unsigned>;
  return static_cast<Integer>(atomicAdd(reinterpret_cast<Word*>(&total), static_cast<Word>(amount)));
#else
  return __atomic_fetch_add(&total, amount, __ATOMIC_RELAXED);
#endif
}

/// On a CPU, starts to fetch an element that is about to change. The index may be out of bounds.
template <class T>
SPINDRIFT_PORTABLE void prefetch_to_write([[maybe_unused]] const T* array, [[maybe_unused]] int64_t index) {
#ifndef __CUDACC__
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not go out of bounds
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(array) + index * sizeof(T)), 1);
#endif
}

/// On a CPU, starts to fetch an object of up to a cache line.
template <class T>
SPINDRIFT_PORTABLE void prefetch_to_read([[maybe_unused]] const T* object) {
#ifndef __CUDACC__
  __builtin_prefetch(object);
  __builtin_prefetch(reinterpret_cast<const char*>(object + 1) - 1);
#endif
}

[[noreturn, gnu::cold, gnu::noinline]] static inline void fail_assertion(const char* condition, const char* file,
                                                                         int line) {
  std::fprintf(stderr, "%s:%d: this is a bug in Spindrift: %s does not hold\n", file, line, condition);
  std::abort();
}

}  // namespace spindrift::kernels
