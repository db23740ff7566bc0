#pragma once

#include "host/simulation/stages.h"
#include "kernels/particles/records.h"

namespace spindrift {

/// Holds draw records as the step writes them, and hands them on from far to near.
class DepthSorter {
 public:
  DepthSorter(kernels::Device& device, const FrameLayout& layout);

  kernels::Batches unsorted() const { return {records_.get(), layout_.planes}; }
  void deliver(Stages& stages, const FrameTarget& target);

 private:
  void deliver_group(Stages& stages, const DrawGroup& group, const FrameTarget& target);

  kernels::Device& device_;
  const FrameLayout& layout_;
  kernels::Buffer<uint32_t> records_;
  kernels::Buffer<uint32_t> pairs_;
  kernels::Buffer<std::byte> scratch_;
  kernels::SortArrays arrays_{};
};

}  // namespace spindrift
