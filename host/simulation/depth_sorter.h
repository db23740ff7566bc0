#pragma once

#include "host/steppers/emitters.h"

namespace spindrift {

/// Holds draw records as a pass writes them, and hands them on from far to near.
class DepthSorter {
 public:
  DepthSorter(const Emitters& emitters, const RequireFree& require_free);

  // These allocate when first called, and when the frame's layout has changed.
  kernels::Batches unsorted();
  kernels::Ranks ranks();

  /// A group that is not sorted is left as it lies.
  void deliver(const DrawGroup& group, const FrameTarget& target);
  /// The same, but such a group is put in order of rank, so that what is drawn of it is the same every time.
  void deliver_in_order(const DrawGroup& group, const FrameTarget& target);

 private:
  void sort(const DrawGroup& group, const FrameTarget& target);

  kernels::Device& device_;
  Stages& stages_;
  const BatchLayout& layout_;
  GrowableBuffer<uint32_t> records_;
  GrowableBuffer<uint32_t> ranks_;
  GrowableBuffer<uint64_t> first_ranks_;
  int64_t ranked_batches_ = 0;  // when those were uploaded
  SortBuffers sort_buffers_;
};

}  // namespace spindrift
