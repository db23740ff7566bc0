#include "host/simulation/depth_sorter.h"

#include "kernels/simulation/depth_order.h"

namespace spindrift {

DepthSorter::DepthSorter(const Emitters& emitters, const RequireFree& require_free)
    : device_(emitters.device),
      stages_(emitters.stages),
      layout_(emitters.batches()),
      records_(device_, require_free),
      ranks_(device_, require_free),
      first_ranks_(device_, require_free),
      sort_buffers_(device_, require_free) {}

kernels::Batches DepthSorter::unsorted() {
  return {records_.reserve(layout_.frame.record_bytes / sizeof(uint32_t)), layout_.frame.planes};
}

kernels::Ranks DepthSorter::ranks() {
  if (layout_.rank_words == 0) return {};
  if (ranked_batches_ != layout_.batches) {
    ranks_.reserve(layout_.batches * layout_.rank_words * kernels::kChunkSize);
    device_.upload(first_ranks_.reserve(layout_.batches), layout_.first_ranks().data(),
                   layout_.batches * sizeof(uint64_t));
    ranked_batches_ = layout_.batches;
  }
  return {reinterpret_cast<kernels::Column*>(ranks_.data()), first_ranks_.data(), layout_.rank_words};
}

void DepthSorter::deliver(const DrawGroup& group, const FrameTarget& target) {
  if (group.sorted) return sort(group, target);
  const size_t skipped = group.first_batch * layout_.frame.batch_bytes();
  device_.copy(target.memory.data() + skipped, unsorted().words + skipped / sizeof(uint32_t),
               group.batches * layout_.frame.batch_bytes());
}

void DepthSorter::deliver_in_order(const DrawGroup& group, const FrameTarget& target) {
  if (group.sorted || layout_.is_in_order(group)) return deliver(group, target);
  sort(group, {target.memory, vec3(0), vec3(0)});  // all at one depth
}

void DepthSorter::sort(const DrawGroup& group, const FrameTarget& target) {
  const int64_t skipped = group.first_batch * unsorted().stride();
  const kernels::Batches from{unsorted().words + skipped, layout_.frame.planes};
  const kernels::Batches to{reinterpret_cast<uint32_t*>(target.memory.data()) + skipped, from.planes};
  const int64_t slots = group.batches * kernels::kChunkSize;
  const auto compact = layout_.compact_ranks_of(group, slots);
  const std::array<int, 2> rank_bits = compact ? std::array{0, 0} : layout_.rank_bits_of(group);
  const int64_t count = compact ? compact->count : slots;
  kernels::SortArrays sorted = sort_buffers_.reserve(count);
  bool is_first = true;
  const auto make_keys = [&](int word, const kernels::SortArrays& arrays) {
    const kernels::MakeSortKeys maker{from,
                                      ranks(),
                                      group.first_batch,
                                      target.eye,
                                      target.forward,
                                      word,
                                      std::exchange(is_first, false),
                                      arrays.keys[0],
                                      arrays.values[0]};
    if (!compact) return device_.for_each(slots, maker);
    clear_sort_arrays(device_, arrays, count);
    device_.for_each(slots, kernels::PlaceSortKeys{maker, compact->first});
  };
  stages_.run("sort", [&] {
    sorted = sort_by_words(device_, sorted, count, std::array{rank_bits[0], rank_bits[1], 32}, make_keys);
  });
  stages_.run("gather",
              [&] { device_.for_each(slots, kernels::GatherRecords{from, to, sorted.keys[0], sorted.values[0]}); });
}

}  // namespace spindrift
