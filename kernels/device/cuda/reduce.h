// The reductions, apart from the other launches because Thrust and CUB are slow to compile.
#pragma once

#include <cub/device/device_reduce.cuh>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform_reduce.h>

#include "kernels/device/cuda/check.h"
#include "kernels/device/cuda/scratch_allocator.h"
#include "kernels/device/device.h"

namespace spindrift::kernels::cuda {

template <class Kernel>
struct Join {
  using Result = typename Kernel::Result;
  SPINDRIFT_PORTABLE Result operator()(const Result& a, const Result& b) const { return Kernel::join(a, b); }
};

template <class Kernel>
void launch_reduction(const Queue& queue, int64_t items, const Kernel& kernel, typename Kernel::Result* result) {
  check(cudaSetDevice(queue.ordinal), "select the device");
  // Thrust's own entry point returns the result to the host, and so waits. This is the layer under it.
  size_t bytes = queue.scratch.size();
  check(cub::DeviceReduce::TransformReduce(queue.scratch.data(), bytes, thrust::counting_iterator<int64_t>(0), result,
                                           items, Join<Kernel>{}, kernel, typename Kernel::Result{}, queue.stream),
        "reduce");
}

template <class Kernel>
uint64_t launch_sum(const Queue& queue, int64_t items, const Kernel& kernel) {
  check(cudaSetDevice(queue.ordinal), "select the device");
  ScratchAllocator allocator{queue.scratch};
  const thrust::counting_iterator<int64_t> first(0);
  return thrust::transform_reduce(thrust::cuda::par(allocator).on(queue.stream), first, first + items, kernel,
                                  uint64_t{0}, ::cuda::std::plus<uint64_t>{});
}

}  // namespace spindrift::kernels::cuda
