#pragma once

#include "host/device/growable_buffer.h"
#include "host/device/stages.h"

namespace spindrift {

/// The device that a picture is made on.
struct RenderContext {
  kernels::Device& device;
  Stages& stages;
  RequireFree require_free;

  template <class T>
  GrowableBuffer<T> buffer() const {
    return {device, require_free};
  }
  SortBuffers sort_buffers() const { return {device, require_free}; }

  template <class T>
  kernels::Buffer<T> upload(const std::vector<T>& values) const {
    auto buffer = device.allocate<T>(values.size());
    device.upload(buffer.get(), values.data(), values.size() * sizeof(T));
    return buffer;
  }
};

}  // namespace spindrift
