// Devices whose memory all comes from the caller's allocator.
#pragma once

#include <algorithm>
#include <memory_resource>

#include "kernels/device/device.h"

namespace spindrift::kernels {

/// With no `allocator`, these are as in device.h.
std::unique_ptr<Device> open_cpu(int threads, int vector_bits, std::pmr::memory_resource* allocator);
std::unique_ptr<Device> open_cuda(int ordinal, CUstream_st* stream, std::pmr::memory_resource* allocator);

/// `finish_work` is called before the memory is freed, to wait for any work that still uses it.
template <class Action>
Buffer<void> allocate_from(std::pmr::memory_resource& allocator, size_t bytes, Action finish_work) {
  constexpr size_t kAlignment = 256;  // as cudaMalloc's
  bytes = std::max(bytes, kAlignment);
  return {allocator.allocate(bytes, kAlignment), [&allocator, bytes, finish_work](void* memory) {
            finish_work();
            allocator.deallocate(memory, bytes, kAlignment);
          }};
}

}  // namespace spindrift::kernels
