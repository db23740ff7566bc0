// Lets a test read and write a simulation's views on either device, with no kernel of its own.
#pragma once

#include "tests/support.h"

#if SPINDRIFT_HAS_CUDA
#include "kernels/device/cuda/check.h"
#endif

namespace spindrift::tests {

/// Memory that both the host and the device can reach. It counts what it lends.
class HostVisible final : public std::pmr::memory_resource {
 public:
  explicit HostVisible(DeviceKind device) : device_(device) {}

  Options options() { return {.device = device_, .memory = this}; }

  int allocations = 0;
  size_t bytes_lent = 0;
  size_t most_bytes_lent = 0;

 private:
  void* do_allocate(size_t bytes, size_t alignment) override {
    ++allocations;
    bytes_lent += bytes;
    most_bytes_lent = std::max(most_bytes_lent, bytes_lent);
#if SPINDRIFT_HAS_CUDA
    if (device_ == DeviceKind::cuda) {
      void* memory = nullptr;
      kernels::cuda::check(cudaMallocManaged(&memory, bytes), "allocate memory");
      return memory;
    }
#endif
    return std::pmr::new_delete_resource()->allocate(bytes, alignment);
  }

  void do_deallocate(void* memory, size_t bytes, size_t alignment) override {
    bytes_lent -= bytes;
#if SPINDRIFT_HAS_CUDA
    if (device_ == DeviceKind::cuda) return static_cast<void>(cudaFree(memory));
#endif
    std::pmr::new_delete_resource()->deallocate(memory, bytes, alignment);
  }

  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  DeviceKind device_;
};

inline std::vector<int64_t> live_slots(const ParticleView& view) {
  std::vector<int64_t> slots;
  for (int64_t slot = 0; slot < view.slots(); ++slot) {
    if (view.alive(slot)) slots.push_back(slot);
  }
  return slots;
}

}  // namespace spindrift::tests
