#include "host/geometry/box_trees.h"

#include <algorithm>

namespace spindrift {
namespace {

using kernels::Box;

constexpr size_t kMostInLeaf = 4;

int depth_for(size_t items) { return std::bit_width((std::max<size_t>(items, 1) - 1) / kMostInLeaf); }

std::vector<uint32_t> sort_into_leaves(std::span<const vec3> centres, const kernels::BoxTree& tree) {
  struct Entry {
    vec3 centre;
    uint32_t index;
  };
  std::vector<Entry> entries;
  entries.reserve(centres.size());
  for (const vec3 centre : centres) entries.push_back({centre, static_cast<uint32_t>(entries.size())});
  for (uint32_t width = tree.leaves(); width >= 1; width /= 2) {
    for (uint32_t leaf = 0; leaf < tree.leaves(); leaf += width) {
      const auto from = [&](uint32_t onward) { return entries.begin() + tree.first_item_of(leaf + onward); };
      const std::span node(from(0), from(width));
      if (width == 1) {
        std::ranges::sort(node, {}, &Entry::index);
        continue;
      }
      Box box = Box::empty();
      for (const Entry& entry : node) box = box.joined(Box::at(entry.centre));
      const vec3 size = box.high - box.low;
      const int axis = size.x >= std::max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
      std::ranges::nth_element(from(0), from(width / 2), from(width), {},
                               [axis](const Entry& entry) { return std::pair(entry.centre[axis], entry.index); });
    }
  }
  std::vector<uint32_t> order(entries.size());
  std::ranges::transform(entries, order.begin(), &Entry::index);
  return order;
}

}  // namespace

BuiltBoxTree::BuiltBoxTree(std::span<const vec3> centres, const std::function<Box(uint32_t)>& box_of)
    : depth(depth_for(centres.size())) {
  order = sort_into_leaves(centres, {nullptr, static_cast<uint32_t>(centres.size()), depth});
  refit(box_of);
}

void BuiltBoxTree::refit(const std::function<Box(uint32_t)>& box_of) {
  const kernels::BoxTree tree = on_host();
  boxes.assign(size_t{2} * tree.leaves(), order.empty() ? Box{} : Box::empty());
  for (uint32_t leaf = 0; leaf < tree.leaves(); ++leaf) {
    Box& box = boxes[tree.leaves() + leaf];
    for (uint32_t place = tree.first_item_of(leaf); place < tree.first_item_of(leaf + 1); ++place)
      box = box.joined(box_of(order[place]));
  }
  for (size_t node = tree.leaves() - 1; node >= 1; --node) boxes[node] = boxes[2 * node].joined(boxes[2 * node + 1]);
}

size_t BuiltBoxTree::box_bytes_for(size_t items) { return (size_t{2} << depth_for(items)) * sizeof(Box); }

}  // namespace spindrift
