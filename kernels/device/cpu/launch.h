// The launches as OpenMP threads over loops, compiled for each vector width and chosen at run time.
#pragma once

#include <algorithm>

#include "kernels/device/cpu/lanes.h"
#include "kernels/device/deferred.h"
#include "kernels/device/device.h"

namespace spindrift::kernels::cpu {

// `flatten` inlines the whole kernel into the function with the target attribute, so that no other code is compiled
// with those instructions.
template <class Work>
[[gnu::flatten]] void run_plain(const Work& work, int64_t first, int64_t last) {
  work(Lanes<CompressByRuns>{}, first, last);
}
#ifdef __x86_64__
template <class Work>
[[SPINDRIFT_AVX2, gnu::flatten]] void run_avx2(const Work& work, int64_t first, int64_t last) {
  work(Lanes<CompressAvx2>{}, first, last);
  _mm_sfence();  // streamed stores are not otherwise ordered for other threads
}
template <class Work>
[[SPINDRIFT_AVX512, gnu::flatten]] void run_avx512(const Work& work, int64_t first, int64_t last) {
  work(Lanes<CompressAvx512>{}, first, last);
  _mm_sfence();
}
#endif

/// Hands the items to threads in runs of `grain`. A single run stays on the calling thread.
template <class Work>
void share_out(const Queue& queue, int64_t items, int64_t grain, const Work& work) {
  auto* run = &run_plain<Work>;
#ifdef __x86_64__
  if (queue.vector_bits >= 256) run = queue.vector_bits == 512 ? &run_avx512<Work> : &run_avx2<Work>;
#endif
#pragma omp parallel for num_threads(queue.threads) schedule(dynamic) if (items > grain)
  for (int64_t first = 0; first < items; first += grain) run(work, first, std::min(first + grain, items));
}

constexpr int64_t kItemsInRun = 8192;

template <class Kernel>
void launch(const Queue& queue, int64_t items, const Kernel& kernel) {
  share_out(queue, items, kItemsInRun, [&kernel](auto /*lanes*/, int64_t first, int64_t last) {
    const Kernel local = kernel;  // a copy, so that stores cannot alias its members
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

template <class Kernel>
void launch_chunks(const Queue& queue, int chunks, const Kernel& kernel) {
  const int64_t grain = std::clamp(chunks / (16 * queue.threads), 8, 128);
  share_out(queue, chunks, grain, [&kernel](auto lanes, int64_t first, int64_t last) {
    for (int64_t chunk = first; chunk < last; ++chunk) kernel(lanes, static_cast<int>(chunk));
    flush_deferred();
  });
}

template <class Kernel>
void launch_reduction(const Queue& queue, int64_t items, const Kernel& kernel, typename Kernel::Result* result) {
  *result = {};
  share_out(queue, items, kItemsInRun, [&](auto /*lanes*/, int64_t first, int64_t last) {
    typename Kernel::Result part{};
    for (int64_t item = first; item < last; ++item) part = Kernel::join(part, kernel(item));
#pragma omp critical
    *result = Kernel::join(*result, part);
  });
}

template <class Kernel>
uint64_t launch_sum(const Queue& queue, int64_t items, const Kernel& kernel) {
  uint64_t total = 0;
  share_out(queue, items, kItemsInRun, [&](auto /*lanes*/, int64_t first, int64_t last) {
    uint64_t part = 0;
    for (int64_t item = first; item < last; ++item) part += kernel(item);
    atomic_add(total, part);
  });
  return total;
}

}  // namespace spindrift::kernels::cpu
