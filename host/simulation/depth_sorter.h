#pragma once

#include "host/simulation/room.h"
#include "host/simulation/stages.h"
#include "kernels/particles/records.h"

namespace spindrift {

/// Holds draw records as the step writes them, and hands them on from far to near.
class DepthSorter {
 public:
  DepthSorter(kernels::Device& device, Stages& stages, const FrameLayout& layout, const RequireFree& require_free);

  /// Allocates when it is first called.
  kernels::Batches unsorted();
  void deliver(const DrawGroup& group, const FrameTarget& target);

 private:
  kernels::Device& device_;
  Stages& stages_;
  const FrameLayout& layout_;
  Room<uint32_t> records_;
  SortRoom sort_room_;
};

}  // namespace spindrift
