#include "host/drawing/sifter.h"

#include "kernels/drawing/sift.h"

namespace spindrift {
namespace {

std::vector<uint16_t> emitters_of_batches(const Layout& layout) {
  std::vector<uint16_t> emitters(layout.frame.record_bytes / layout.frame.batch_bytes());
  for (size_t index = 0; index < layout.emitters.size(); ++index) {
    std::fill_n(emitters.begin() + layout.emitters[index].first_batch, layout.emitters[index].ring, index);
  }
  return emitters;
}

}  // namespace

Sifter::Sifter(const Workshop& shop, const Layout& layout, const Materials& materials)
    : shop_(shop),
      group_(layout.frame.sprites),
      postures_(shop.upload(materials.postures)),
      emitters_(shop.upload(emitters_of_batches(layout))),
      kept_(shop.room<uint32_t>()),
      counts_(shop.room<uint32_t>()),
      listed_(shop.room<kernels::Sprite>()),
      sorted_(shop.room<kernels::Sprite>()),
      sort_room_(shop.sort_room()) {}

std::span<const kernels::Sprite> Sifter::list(kernels::Batches records, const kernels::Lens& lens,
                                              const kernels::Sums& sums, const kernels::Shader& shader, Order order) {
  kernels::Device& device = shop_.device;
  const auto batches = static_cast<int>(group_.batches);
  if (batches == 0) return {};
  auto* kept = reinterpret_cast<kernels::Plane*>(kept_.hold(group_.batches * kernels::kChunkSize));
  const kernels::SpriteSource source{records, lens, postures_.get(), emitters_.get(), kept, counts_.hold(batches + 1)};
  shop_.stages.run("sift", [&] {
    device.for_each_chunk(batches, kernels::SiftSprites{source, sums, shader});
    device.scan(source.counts, batches + 1);
  });
  uint32_t count = 0;
  device.download(&count, source.counts + batches, sizeof(count));
  if (count == 0) return {};

  kernels::Sprite* listed = listed_.hold(count);
  const kernels::SortArrays arrays = group_.sorted ? sort_room_.hold(count) : kernels::SortArrays{};
  shop_.stages.run("list", [&] {
    device.for_each_chunk(batches, kernels::ListSprites{source, listed, arrays.keys[0], arrays.values[0]});
  });
  if (!group_.sorted) return {listed, count};

  kernels::Sprite* sorted = sorted_.hold(count);
  shop_.stages.run("sort", [&] {
    const uint32_t* places = arrays.values[device.sort(arrays, count, 32)];
    const bool reverses = order == Order::near_first;
    device.for_each(count,
                    kernels::GatherSprites{listed, reverses ? places + count - 1 : places, reverses ? -1 : 1, sorted});
  });
  return {sorted, count};
}

}  // namespace spindrift
