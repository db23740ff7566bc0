// The seam between the two devices: memory, a few kinds of launch, and a clock. All else is written once.
//
// A kernel is a plain struct with a call operator. A .cpp file of its folder names it, and that file is
// compiled once for each device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "kernels/maths/portable.h"

struct CUstream_st;

namespace spindrift::kernels {

constexpr bool kHasCuda = SPINDRIFT_HAS_CUDA;

#ifdef __x86_64__
constexpr bool kHasWideVectors = true;
#else
constexpr bool kHasWideVectors = false;
#endif

namespace cpu {
class ThreadPool;
struct Queue {
  int threads = 1;
  int vector_bits = 0;
  ThreadPool* pool = nullptr;
};
/// Picks the kernels that were compiled for one vector width.
template <int Bits>
struct QueueAt : Queue {};

template <int Bits, class Kernel>
void launch(const QueueAt<Bits>& queue, int64_t items, const Kernel& kernel);
template <int Bits, class Kernel>
void launch_chunks(const QueueAt<Bits>& queue, int chunks, const Kernel& kernel);
template <int Bits, class Kernel>
void launch_reduction(const QueueAt<Bits>& queue, int64_t items, const Kernel& kernel, typename Kernel::Result* result);
template <int Bits, class Kernel>
uint64_t launch_sum(const QueueAt<Bits>& queue, int64_t items, const Kernel& kernel);
}  // namespace cpu

namespace cuda {
struct Queue {
  int ordinal = 0;
  CUstream_st* stream = nullptr;
  std::span<std::byte> scratch;  // for reductions and scans
};
template <class Kernel>
void launch(const Queue& queue, int64_t items, const Kernel& kernel);
template <class Kernel>
void launch_chunks(const Queue& queue, int chunks, const Kernel& kernel);
template <class Kernel>
void launch_reduction(const Queue& queue, int64_t items, const Kernel& kernel, typename Kernel::Result* result);
template <class Kernel>
uint64_t launch_sum(const Queue& queue, int64_t items, const Kernel& kernel);
}  // namespace cuda

/// Owns an array in a device's memory.
template <class T>
using Buffer = std::unique_ptr<T, std::function<void(void*)>>;

/// Keys and values to sort, each with a second array of the same length to work in.
struct SortArrays {
  uint32_t* keys[2];
  uint32_t* values[2];
  std::span<std::byte> scratch;
};

/// Work is enqueued in order. Only `download`, `sum`, `wait` and `milliseconds_between` wait for it.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  bool is_cuda() const { return is_cuda_; }
  int threads() const { return cpu_.threads; }
  virtual std::string description() const = 0;
  virtual size_t free_bytes() const = 0;

  /// The contents are not set.
  template <class T>
  Buffer<T> allocate(size_t count) {
    Buffer<void> bytes = allocate_bytes(count * sizeof(T));
    auto deleter = bytes.get_deleter();
    return {static_cast<T*>(bytes.release()), std::move(deleter)};
  }
  virtual void upload(void* to, const void* from, size_t bytes) = 0;
  virtual void download(void* to, const void* from, size_t bytes) = 0;
  virtual void copy(void* to, const void* from, size_t bytes) = 0;
  virtual void fill(void* to, uint8_t value, size_t bytes) = 0;
  virtual void wait() = 0;

  template <class T>
  std::vector<T> read(const T* from, size_t count) {
    std::vector<T> values(count);
    download(values.data(), from, count * sizeof(T));
    return values;
  }

  /// Calls `kernel(item)` for each item, which on a GPU is one thread. If the kernel has `prepare(item)`, the call is
  /// `kernel(item, prepare(item))`, and `prepare` may run before the previous kernel has finished. On a CPU, a kernel
  /// with `kTakesRuns` is also given whole vectors of items, and one with `kHasLongItems` is shared out in smaller
  /// parts.
  template <class Kernel>
  void for_each(int64_t items, const Kernel& kernel) {
    if (items > 0) on_either([&](const auto& queue) { launch(queue, items, kernel); });
  }
  /// Calls `kernel(lanes, chunk)` for each chunk, on a warp or on a thread's vector lanes.
  template <class Kernel>
  void for_each_chunk(int chunks, const Kernel& kernel) {
    if (chunks > 0) on_either([&](const auto& queue) { launch_chunks(queue, chunks, kernel); });
  }
  /// Folds `kernel(item)` with `Kernel::join`, from a default `Result`, into the device's memory.
  template <class Kernel>
  void reduce(int64_t items, const Kernel& kernel, typename Kernel::Result* result) {
    on_either([&](const auto& queue) { launch_reduction(queue, items, kernel, result); });
  }
  /// Waits for the sum of `kernel(item)`, modulo 2^64.
  template <class Kernel>
  uint64_t sum(int64_t items, const Kernel& kernel) {
    uint64_t total = 0;
    if (items > 0) on_either([&](const auto& queue) { total = launch_sum(queue, items, kernel); });
    return total;
  }
  /// An exclusive prefix sum, in place. It saturates at the largest 32-bit value.
  virtual void scan(uint32_t* values, int64_t count) = 0;
  /// A stable sort by keys that have only the low `key_bits`. Returns which of the two sets of arrays holds the result.
  virtual int sort(const SortArrays& arrays, int64_t count, int key_bits) = 0;
  virtual size_t sort_scratch_bytes(int64_t count) = 0;

  /// Records a timestamp after the work enqueued so far, under a number that the caller picks.
  virtual void mark(size_t number) = 0;
  virtual double milliseconds_between(size_t first_mark, size_t second_mark) = 0;

  /// Calls `action` with this device's CPU or CUDA queue, for work that the launches above do not cover.
  template <class Action>
  void on_either(Action action) {
    if constexpr (kHasCuda) {
      if (is_cuda_) return action(cuda_);
    }
    if constexpr (kHasWideVectors) {
      if (cpu_.vector_bits == 512) return action(cpu::QueueAt<512>{cpu_});
      if (cpu_.vector_bits == 256) return action(cpu::QueueAt<256>{cpu_});
    }
    action(cpu::QueueAt<128>{cpu_});
  }

 protected:
  virtual Buffer<void> allocate_bytes(size_t bytes) = 0;

  bool is_cuda_ = false;
  cpu::Queue cpu_;
  cuda::Queue cuda_;
};

/// `threads` and `vector_bits` are 0 for the most that the machine has.
std::unique_ptr<Device> open_cpu(int threads = 0, int vector_bits = 0);
/// Throws with the true cause if there is no such device.
std::unique_ptr<Device> open_cuda(int ordinal = 0, CUstream_st* stream = nullptr);
/// The widest SIMD width that this CPU supports: 128, 256 or 512.
int widest_vector_bits();

}  // namespace spindrift::kernels
