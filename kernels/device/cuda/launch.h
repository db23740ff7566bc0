// The launches as CUDA kernels. Each is a template of the kernel's struct, so a profiler shows that struct's name.
#pragma once

#include "kernels/device/cuda/check.h"
#include "kernels/device/cuda/lanes.h"
#include "kernels/device/device.h"

namespace spindrift::kernels::cuda {

using OwnQueue = Queue;

constexpr int kRegistersInSm = 65536;
constexpr int kBlock = 256;
constexpr int kChunkBlock = kWarp * kWarpsInBlock;

/// Programmatic dependent launch: on Hopper and later, a kernel starts while the previous one drains, which hides the
/// launch latency, and waits here for its results.
SPINDRIFT_DEVICE void await_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

template <class Kernel>
__global__ void __launch_bounds__(kBlock) each_item(const __grid_constant__ Kernel kernel, int64_t items) {
  const int64_t item = int64_t{blockIdx.x} * kBlock + threadIdx.x;
  if constexpr (requires { kernel.prepare(item); }) {
    const auto prepared = kernel.prepare(min(item, items - 1));
    await_earlier_kernels();
    if (item < items) kernel(item, prepared);
  } else {
    await_earlier_kernels();
    if (item < items) kernel(item);
  }
}

template <class Kernel>
__global__ void __launch_bounds__(kChunkBlock, kRegistersInSm / kChunkBlock / Kernel::kRegisters)
    each_chunk(const __grid_constant__ Kernel kernel, int chunks) {
  const auto chunk = static_cast<int>(blockIdx.x * kWarpsInBlock + threadIdx.x / kWarp);
  await_earlier_kernels();
  if (chunk < chunks) kernel(Lanes<Kernel::kLanes>{}, chunk);
}

template <auto Entry, class... Arguments>
void start(const Queue& queue, int64_t threads, unsigned block, const Arguments&... arguments) {
  check(cudaSetDevice(queue.ordinal), "select the device");
  cudaFuncAttributes compiled{};
  check(cudaFuncGetAttributes(&compiled, Entry), "load a kernel");
  cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization, {}, {}};
  early.val.programmaticStreamSerializationAllowed = 1;
  const auto blocks = static_cast<unsigned>((threads + block - 1) / block);
  const cudaLaunchConfig_t config{blocks, block, 0, queue.stream, &early, compiled.ptxVersion >= 90 ? 1U : 0U};
  check(cudaLaunchKernelEx(&config, Entry, arguments...), "launch a kernel");
}

template <class Kernel>
void launch(const Queue& queue, int64_t items, const Kernel& kernel) {
  start<each_item<Kernel>>(queue, items, kBlock, kernel, items);
}

template <class Kernel>
void launch_chunks(const Queue& queue, int chunks, const Kernel& kernel) {
  start<each_chunk<Kernel>>(queue, int64_t{chunks} * kWarp, kChunkBlock, kernel, chunks);
}

}  // namespace spindrift::kernels::cuda
