#pragma once

#include <utility>

#include "kernels/device/device.h"
#include "kernels/maths/handle_keys.h"

namespace spindrift {

/// Owns the many small arrays of a simulation on one device, and frees them together.
class Arena {
 public:
  explicit Arena(kernels::Device& device) : device_(device) {}

  const kernels::Device& device() const { return device_; }

  template <class T>
  T* allocate(size_t count) {
    constexpr size_t kAlignment = 128;
    constexpr size_t kBlockBytes = size_t{64} << 10;
    const size_t bytes = (count * sizeof(T) + kAlignment - 1) / kAlignment * kAlignment;
    if (bytes > free_.size()) {
      const size_t size = std::max(bytes, kBlockBytes);
      free_ = {blocks_.emplace_back(device_.allocate<std::byte>(size)).get(), size};
    }
    return reinterpret_cast<T*>(std::exchange(free_, free_.subspan(bytes)).data());
  }

  template <class T>
  kernels::Span<T> upload_writable(const std::vector<T>& values) {
    T* copy = allocate<T>(values.size());
    device_.upload(copy, values.data(), values.size() * sizeof(T));
    return {copy, static_cast<int>(values.size())};
  }

  template <class T>
  kernels::Span<const T> upload(const std::vector<T>& values) {
    const kernels::Span<T> copy = upload_writable(values);
    return {copy.data, copy.size};
  }

  /// One for each of the scene's handles, which all the tracks that it moves share.
  std::span<kernels::HandleKeys> handles;

 private:
  kernels::Device& device_;
  std::vector<kernels::Buffer<std::byte>> blocks_;
  std::span<std::byte> free_;
};

}  // namespace spindrift
