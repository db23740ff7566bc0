#pragma once

#include "kernels/device/device.h"

namespace spindrift {

/// Throws InputError unless that many more bytes fit on the device.
using RequireFree = std::function<void(size_t)>;

/// Memory on a device that grows to the most that has been asked of it.
template <class T>
class GrowableBuffer {
 public:
  GrowableBuffer(kernels::Device& device, RequireFree require_free)
      : device_(device), require_free_(std::move(require_free)) {}

  /// Ensures capacity for `count` elements. The contents are lost if the buffer grows.
  T* reserve(size_t count) {
    if (count > capacity_) {
      // Grow by an extra quarter, so that a slowly rising count does not allocate every frame.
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

/// The arrays that keys and values are sorted in.
class SortBuffers {
 public:
  SortBuffers(kernels::Device& device, const RequireFree& require_free)
      : device_(device), words_(device, require_free), scratch_(device, require_free) {}

  kernels::SortArrays reserve(int64_t count) {
    const int64_t stride = (count + 31) / 32 * 32;
    uint32_t* words = words_.reserve(4 * stride);
    const size_t scratch_bytes = device_.sort_scratch_bytes(count);
    return {{words, words + stride},
            {words + 2 * stride, words + 3 * stride},
            {scratch_.reserve(scratch_bytes), scratch_bytes}};
  }

 private:
  kernels::Device& device_;
  GrowableBuffer<uint32_t> words_;
  GrowableBuffer<std::byte> scratch_;
};

/// Fills the first keys with the largest, which sorts last, and their values too.
inline void clear_sort_arrays(kernels::Device& device, const kernels::SortArrays& arrays, int64_t count) {
  for (uint32_t* words : {arrays.keys[0], arrays.values[0]}) device.fill(words, 0xFF, count * sizeof(uint32_t));
}

/// A stable sort by keys of several words, from the least significant up. For each word that has any bits,
/// `make_keys(word, arrays)` must fill `arrays.keys[0]`. In the arrays returned, index 0 holds the sorted result.
inline kernels::SortArrays sort_by_words(kernels::Device& device, kernels::SortArrays arrays, int64_t count,
                                         std::span<const int> bits_in_words, const auto& make_keys) {
  for (int word = 0; word < std::ssize(bits_in_words); ++word) {
    if (bits_in_words[word] == 0) continue;
    make_keys(word, arrays);
    if (device.sort(arrays, count, bits_in_words[word]) == 0) continue;
    std::swap(arrays.keys[0], arrays.keys[1]);
    std::swap(arrays.values[0], arrays.values[1]);
  }
  return arrays;
}

}  // namespace spindrift
