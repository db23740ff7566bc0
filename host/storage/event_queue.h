#pragma once

#include "host/device/growable_buffer.h"
#include "kernels/storage/events.h"

namespace spindrift {

/// Owns the memory of the events that one sub-emitter is born of.
class EventQueue {
 public:
  /// `view` has all but its events, and `on_device` is where kernels are to read it.
  EventQueue(kernels::Device& device, const kernels::EventQueue& view, kernels::EventQueue* on_device);

  const kernels::EventQueue* on_device() const { return on_device_; }
  uint32_t capacity() const { return view_.capacity; }

  /// For a queue that grows. Kernels empty it as they plan a pass.
  void begin_pass() { most_queued_ = 0; }
  /// Precedes a launch that adds at most `more` events, in a pass that adds at most `most_in_pass`. It waits for the
  /// device only if they might not fit.
  void reserve(int64_t more, int64_t most_in_pass, const RequireFree& require_free);

 private:
  void move_to(uint32_t capacity, uint32_t queued);

  kernels::Device& device_;
  kernels::EventQueue view_;
  kernels::EventQueue* on_device_;
  kernels::Buffer<kernels::ParentEvent> events_;
  int64_t most_queued_ = 0;
};

}  // namespace spindrift
