// What lets one header compile for both devices.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define SPINDRIFT_PORTABLE __host__ __device__ __forceinline__
/// Long and seldom run: one copy keeps a kernel small.
#define SPINDRIFT_SELDOM inline __host__ __device__ __noinline__
#else
// Not always_inline, which stops `flatten` from reaching the lambdas behind it.
#define SPINDRIFT_PORTABLE inline
#define SPINDRIFT_SELDOM [[gnu::noinline]] inline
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

  /// The last element that `precedes`, or else the first. Those that do must come first.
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

/// Adds to a total that other threads share. Integers only, so that the order cannot matter.
SPINDRIFT_PORTABLE void add_to_total(uint64_t& total, uint64_t amount) {
#ifdef __CUDA_ARCH__
  atomicAdd(reinterpret_cast<unsigned long long*>(&total), amount);
#else
  __atomic_fetch_add(&total, amount, __ATOMIC_RELAXED);
#endif
}

}  // namespace spindrift::kernels
