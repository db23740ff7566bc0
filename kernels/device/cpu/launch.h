// The launches as loops that the device's threads share. A file that names a kernel is compiled once for each vector
// width, and the queue picks one at run time.
#pragma once

#include <algorithm>
#include <mutex>

#include "kernels/device/cpu/lanes.h"
#include "kernels/device/cpu/thread_pool.h"
#include "kernels/device/deferred.h"
#include "kernels/device/device.h"

namespace spindrift::kernels::cpu {
inline namespace SPINDRIFT_WIDTH {

/// The queue that this file's launches are for.
using OwnQueue = QueueAt<kVectorBits>;

/// The whole kernel is inlined here, so this is the name that a profiler shows.
template <class Work>
[[gnu::flatten]] void run(const void* work, int64_t first, int64_t last) {
  (*static_cast<const Work*>(work))(first, last);
  instructions::finish_streaming();
}

/// Calls `work(first, last)` for runs of `grain` items, on all threads.
template <class Work>
void share_out(const Queue& queue, int64_t items, int64_t grain, const Work& work) {
  queue.pool->share_out(items, grain, &run<Work>, &work);
}

/// A vector of items in a row. A kernel that takes those has under 2^31.
inline Simd<int32_t> run_from(int64_t first) { return Simd<int32_t>::counting() + first; }

}  // namespace SPINDRIFT_WIDTH

constexpr int64_t kItemsInRun = 8192;

template <int Bits, class Kernel>
void launch(const QueueAt<Bits>& queue, int64_t items, const Kernel& kernel) {
  constexpr bool kIsLong = requires { Kernel::kHasLongItems; };
  share_out(queue, items, kIsLong ? kItemsInRun / 32 : kItemsInRun, [&kernel](int64_t first, int64_t last) {
    const Kernel local = kernel;  // a copy, so that stores cannot alias its members
    if constexpr (requires { Kernel::kTakesRuns; }) {
      for (; first + kSimdLanes <= last; first += kSimdLanes) local(run_from(first));
    }
#pragma GCC ivdep
    for (int64_t item = first; item < last; ++item) {
      if constexpr (requires { local.prepare(item); }) {
        local(item, local.prepare(item));
      } else {
        local(item);
      }
    }
  });
}

template <int Bits, class Kernel>
void launch_chunks(const QueueAt<Bits>& queue, int chunks, const Kernel& kernel) {
  const int64_t grain = clamped(chunks / (16 * queue.threads), 8, 128);
  share_out(queue, chunks, grain, [&kernel](int64_t first, int64_t last) {
    for (int64_t chunk = first; chunk < last; ++chunk) kernel(Lanes{}, static_cast<int>(chunk));
    flush_deferred();
  });
}

template <int Bits, class Kernel>
void launch_reduction(const QueueAt<Bits>& queue, int64_t items, const Kernel& kernel,
                      typename Kernel::Result* result) {
  *result = {};
  std::mutex joining;
  share_out(queue, items, kItemsInRun, [&](int64_t first, int64_t last) {
    typename Kernel::Result part{};
    if constexpr (requires { Kernel::kTakesRuns; }) {
      const int64_t vectors = (last - first) / kSimdLanes;
      if (vectors > 0) part = kernel(run_from(first), vectors);
      first += vectors * kSimdLanes;
    }
    for (int64_t item = first; item < last; ++item) part = Kernel::join(part, kernel(item));
    const std::lock_guard lock(joining);
    *result = Kernel::join(*result, part);
  });
}

template <int Bits, class Kernel>
uint64_t launch_sum(const QueueAt<Bits>& queue, int64_t items, const Kernel& kernel) {
  uint64_t total = 0;
  share_out(queue, items, kItemsInRun, [&](int64_t first, int64_t last) {
    uint64_t part = 0;
    for (int64_t item = first; item < last; ++item) part += kernel(item);
    atomic_add(total, part);
  });
  return total;
}

}  // namespace spindrift::kernels::cpu
