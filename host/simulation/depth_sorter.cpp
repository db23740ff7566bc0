#include "host/simulation/depth_sorter.h"

#include "kernels/particles/depth_order.h"

namespace spindrift {

DepthSorter::DepthSorter(kernels::Device& device, Stages& stages, const FrameLayout& layout,
                         const RequireFree& require_free)
    : device_(device),
      stages_(stages),
      layout_(layout),
      records_(device, require_free),
      sort_room_(device, require_free) {}

kernels::Batches DepthSorter::unsorted() {
  return {records_.hold(layout_.record_bytes / sizeof(uint32_t)), layout_.planes};
}

void DepthSorter::deliver(const DrawGroup& group, const FrameTarget& target) {
  const int64_t skipped = group.first_batch * unsorted().stride();
  const kernels::Batches from{unsorted().words + skipped, layout_.planes};
  const kernels::Batches to{reinterpret_cast<uint32_t*>(target.memory.data()) + skipped, layout_.planes};
  if (!group.sorted) return device_.copy(to.words, from.words, group.batches * layout_.batch_bytes());
  const int64_t slots = group.batches * layout_.batch_size;
  const kernels::SortArrays arrays = sort_room_.hold(slots);
  int side = 0;
  stages_.run("sort", [&] {
    device_.for_each(slots, kernels::MakeDepthKeys{from, target.eye, target.forward, arrays.keys[0], arrays.values[0]});
    side = device_.sort(arrays, slots, 32);
  });
  stages_.run("gather", [&] {
    device_.for_each(slots, kernels::GatherRecords{from, to, arrays.keys[side], arrays.values[side]});
  });
}

}  // namespace spindrift
