#pragma once

#include "host/device/arena.h"
#include "kernels/geometry/box_tree.h"
#include "spindrift/values.h"

namespace spindrift {

/// A BoxTree, on the host.
struct BuiltBoxTree {
  /// Splits each node at the median of its longest side. Ties go by index, so every library builds the same tree.
  /// `centres` may all be scaled alike.
  BuiltBoxTree(std::span<const vec3> centres, const std::function<kernels::Box(uint32_t)>& box_of);

  /// Fits the boxes to items that have moved. The tree keeps its shape, so it allocates nothing.
  void refit(const std::function<kernels::Box(uint32_t)>& box_of);

  static size_t box_bytes_for(size_t items);

  /// It points into this.
  kernels::BoxTree on_host() const { return {boxes.data(), static_cast<uint32_t>(order.size()), depth}; }
  kernels::BoxTree upload(Arena& arena) const { return {arena.upload(boxes).data, on_host().count, depth}; }

  int depth;
  std::vector<uint32_t> order;  // the items, leaf by leaf
  std::vector<kernels::Box> boxes;
};

}  // namespace spindrift
