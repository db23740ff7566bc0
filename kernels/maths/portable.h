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
#else
// Not always_inline, which stops `flatten` from reaching the lambdas behind it.
#define SPINDRIFT_PORTABLE inline
#define SPINDRIFT_SELDOM [[gnu::noinline]] inline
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
    for (int high = size - 1; low < high;) {
      const int middle = (low + high + 1) / 2;
      if (precedes(data[middle])) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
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

[[noreturn, gnu::cold, gnu::noinline]] inline void fail_assertion(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: this is a bug in Spindrift: %s does not hold\n", file, line, condition);
  std::abort();
}

}  // namespace spindrift::kernels
