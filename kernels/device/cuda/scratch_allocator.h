#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>

namespace spindrift::kernels::cuda {

/// A Thrust allocator that hands out existing scratch memory, so that Thrust does not call cudaMalloc.
struct ScratchAllocator {
  using value_type = char;
  std::span<std::byte> scratch;

  char* allocate(std::ptrdiff_t bytes) const {
    if (static_cast<size_t>(bytes) > scratch.size()) throw std::logic_error("Thrust outgrew its scratch");
    return reinterpret_cast<char*>(scratch.data());
  }
  void deallocate(char* /*memory*/, size_t /*bytes*/) const {}
};

}  // namespace spindrift::kernels::cuda
