// Devices whose memory all comes from the caller's allocator.
#pragma once

#include <algorithm>
#include <memory_resource>

#include "kernels/device.h"

namespace spindrift::kernels {

/// With no `lender`, these are as in device.h.
std::unique_ptr<Device> open_cpu(int threads, int vector_bits, std::pmr::memory_resource* lender);
std::unique_ptr<Device> open_cuda(int ordinal, CUstream_st* stream, std::pmr::memory_resource* lender);

/// `finish_work` is called before the memory goes back.
template <class Action>
Buffer<void> borrow(std::pmr::memory_resource& lender, size_t bytes, Action finish_work) {
  constexpr size_t kAlignment = 256;  // as cudaMalloc's
  bytes = std::max(bytes, kAlignment);
  return {lender.allocate(bytes, kAlignment), [&lender, bytes, finish_work](void* memory) {
            finish_work();
            lender.deallocate(memory, bytes, kAlignment);
          }};
}

}  // namespace spindrift::kernels
