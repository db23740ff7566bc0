#include "host/simulation/depth_sorter.h"

#include "kernels/particles/depth_order.h"

namespace spindrift {

DepthSorter::DepthSorter(kernels::Device& device, const FrameLayout& layout) : device_(device), layout_(layout) {
  const int64_t slots = layout.most_sorted_batches() * layout.batch_size;
  const size_t scratch_bytes = device.sort_scratch_bytes(slots);
  records_ = device.allocate<uint32_t>(layout.record_bytes / sizeof(uint32_t));
  pairs_ = device.allocate<uint32_t>(4 * slots);
  scratch_ = device.allocate<std::byte>(scratch_bytes);
  uint32_t* pairs = pairs_.get();
  arrays_ = {{pairs, pairs + slots}, {pairs + 2 * slots, pairs + 3 * slots}, {scratch_.get(), scratch_bytes}};
}

void DepthSorter::deliver(Stages& stages, const FrameTarget& target) {
  deliver_group(stages, layout_.sprites, target);
  for (const MeshParticles& particles : layout_.mesh_particles) deliver_group(stages, particles.records, target);
}

void DepthSorter::deliver_group(Stages& stages, const DrawGroup& group, const FrameTarget& target) {
  const int64_t skipped = group.first_batch * unsorted().stride();
  const kernels::Batches from{records_.get() + skipped, layout_.planes};
  const kernels::Batches to{reinterpret_cast<uint32_t*>(target.memory.data()) + skipped, layout_.planes};
  if (!group.sorted) return device_.copy(to.words, from.words, group.batches * layout_.batch_bytes());
  const int64_t slots = group.batches * layout_.batch_size;
  int side = 0;
  stages.run("sort", [&] {
    device_.for_each(slots,
                     kernels::MakeDepthKeys{from, target.eye, target.forward, arrays_.keys[0], arrays_.values[0]});
    side = device_.sort(arrays_, slots);
  });
  stages.run("gather", [&] {
    device_.for_each(slots, kernels::GatherRecords{from, to, arrays_.keys[side], arrays_.values[side]});
  });
}

}  // namespace spindrift
