#pragma once

#include "host/simulation/room.h"
#include "host/simulation/stages.h"

namespace spindrift {

/// The device that a picture is made on.
struct Workshop {
  kernels::Device& device;
  Stages& stages;
  RequireFree require_free;

  template <class T>
  Room<T> room() const {
    return {device, require_free};
  }
  SortRoom sort_room() const { return {device, require_free}; }

  template <class T>
  kernels::Buffer<T> upload(const std::vector<T>& values) const {
    auto buffer = device.allocate<T>(values.size());
    device.upload(buffer.get(), values.data(), values.size() * sizeof(T));
    return buffer;
  }
};

}  // namespace spindrift
