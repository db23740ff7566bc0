#include "host/rendering/culler.h"

#include "kernels/rendering/cull.h"

namespace spindrift {
namespace {

std::vector<uint16_t> emitters_of_batches(const BatchLayout& layout) {
  std::vector<uint16_t> emitters(layout.batches);
  for (size_t index = 0; index < layout.emitters.size(); ++index)
    std::fill_n(emitters.begin() + layout.emitters[index].first_batch, layout.emitters[index].batches, index);
  return emitters;
}

}  // namespace

Culler::Culler(const RenderContext& context, const BatchLayout& layout, const Materials& materials)
    : context_(context),
      layout_(layout),
      setups_(context.upload(materials.setups)),
      origins_(context.buffer<uint32_t>()),
      kept_(context.buffer<uint32_t>()),
      counts_(context.buffer<uint32_t>()),
      listed_(context.buffer<kernels::Sprite>()),
      sorted_(context.buffer<kernels::Sprite>()),
      sort_buffers_(context.sort_buffers()) {}

kernels::SpriteOrder Culler::list(kernels::Batches records, const kernels::Ranks& ranks, const kernels::Camera& camera,
                                  const kernels::Sums& sums, const kernels::Shader& shader, bool counts) {
  kernels::Device& device = context_.device;
  const DrawGroup& group = layout_.frame.sprites;
  const auto batches = static_cast<int>(group.batches);
  if (batches == 0) return {};
  if (known_batches_ != layout_.batches) emitters_ = context_.upload(emitters_of_batches(layout_));
  known_batches_ = layout_.batches;
  auto* kept = reinterpret_cast<kernels::Column*>(kept_.reserve(group.batches * kernels::kChunkSize));
  const kernels::SpriteSource source{
      records, ranks, camera, setups_.get(), emitters_.get(), kept, counts_.reserve(batches + 1)};
  context_.stages.run("cull", [&] {
    device.for_each_chunk(batches, kernels::CullSprites{source, sums, shader});
    device.scan(source.counts, batches + 1);
  });
  auto count = static_cast<uint32_t>(batches) * kernels::kChunkSize;
  if (counts) device.download(&count, source.counts + batches, sizeof(count));
  if (count == 0) return {};

  kernels::Sprite* listed = listed_.reserve(count);
  // Even additive sprites are drawn in a fixed order, since a sum of floats depends on it.
  const auto compact = group.sorted ? layout_.compact_ranks_of(group, count) : std::nullopt;
  const std::array<int, 2> rank_bits = compact ? std::array{0, 0} : layout_.rank_bits_of(group);
  const std::array bits{rank_bits[0], rank_bits[1], group.sorted ? 32 : 0};
  const bool sorts = group.sorted || rank_bits[0] > 0;
  const int64_t entries = compact ? compact->count : count;
  uint32_t* origins = rank_bits[0] > 0 ? origins_.reserve(count) : nullptr;
  const kernels::SortArrays unsorted = sorts ? sort_buffers_.reserve(entries) : kernels::SortArrays{};
  context_.stages.run("list", [&] {
    if (compact) clear_sort_arrays(device, unsorted, entries);
    device.for_each_chunk(batches,
                          kernels::ListSprites{source, listed, origins, unsorted.keys[0], unsorted.values[0],
                                               compact.has_value(), sorts && !compact && !counts ? batches : 0});
  });
  kernels::SpriteOrder order{listed, nullptr, source.counts + batches, count};
  if (!sorts) return order;

  context_.stages.run("sort", [&] {
    bool is_first = true;
    const auto make_keys = [&](int word, const kernels::SortArrays& arrays) {
      if (std::exchange(is_first, false)) return;
      device.for_each(count,
                      kernels::MakeLaterSortKeys{listed, ranks, origins, word, arrays.keys[0], arrays.values[0]});
    };
    order.places = sort_by_words(device, unsorted, entries, bits, make_keys).values[0];
  });
  return order;
}

std::span<const kernels::Sprite> Culler::gather(const kernels::SpriteOrder& order) {
  if (order.places == nullptr) return {order.sprites, order.most};
  kernels::Sprite* sorted = sorted_.reserve(order.most);
  context_.stages.run("sort", [&] { context_.device.for_each(order.most, kernels::GatherSprites{order, sorted}); });
  return {sorted, order.most};
}

}  // namespace spindrift
