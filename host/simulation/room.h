#pragma once

#include "kernels/device.h"

namespace spindrift {

/// Throws InputError unless that many more bytes fit on the device.
using RequireFree = std::function<void(size_t)>;

/// Memory on a device that grows to the most that has been asked of it.
template <class T>
class Room {
 public:
  Room(kernels::Device& device, RequireFree require_free) : device_(device), require_free_(std::move(require_free)) {}

  /// What it held is lost if it grows.
  T* hold(size_t count) {
    if (count > capacity_) {
      // A count that creeps up must not allocate every frame.
      const size_t wanted = capacity_ == 0 ? count : count + count / 4;
      memory_.reset();
      capacity_ = 0;
      require_free_(wanted * sizeof(T));
      memory_ = device_.allocate<T>(wanted);
      capacity_ = wanted;
    }
    return data();
  }
  T* data() const { return memory_.get(); }

 private:
  kernels::Device& device_;
  RequireFree require_free_;
  kernels::Buffer<T> memory_;
  size_t capacity_ = 0;
};

/// Room to sort keys and values in.
class SortRoom {
 public:
  SortRoom(kernels::Device& device, const RequireFree& require_free)
      : device_(device), words_(device, require_free), scratch_(device, require_free) {}

  kernels::SortArrays hold(int64_t count) {
    const int64_t stride = (count + 31) / 32 * 32;
    uint32_t* words = words_.hold(4 * stride);
    const size_t scratch_bytes = device_.sort_scratch_bytes(count);
    return {{words, words + stride},
            {words + 2 * stride, words + 3 * stride},
            {scratch_.hold(scratch_bytes), scratch_bytes}};
  }

 private:
  kernels::Device& device_;
  Room<uint32_t> words_;
  Room<std::byte> scratch_;
};

}  // namespace spindrift
