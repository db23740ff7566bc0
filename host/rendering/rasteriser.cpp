#include "host/rendering/rasteriser.h"

namespace spindrift {

using kernels::Crowding;
using kernels::kChunkSize;

Rasteriser::Rasteriser(const RenderContext& context, int traits)
    : context_(context),
      traits_(traits),
      bits_(context.buffer<uint32_t>()),
      loads_(context.buffer<uint32_t>()),
      segments_(context.buffer<Crowding::Segment>()),
      segment_lights_(context.buffer<kernels::Float4>()) {}

void Rasteriser::draw(const kernels::SpriteOrder& sprites, glm::ivec2 size, const kernels::Shader& shader,
                      const kernels::Cutoff& cutoff, kernels::Float4* lights) {
  kernels::Device& device = context_.device;
  const auto chunks = static_cast<int>((sprites.most + kChunkSize - 1) / kChunkSize);
  // An odd number of whole cache lines, so that the columns and rows do not compete for one set of a cache.
  kernels::TileBins bins{size, nullptr, ((chunks + 1) / 2 | 1) * int64_t{16}};
  bins.bits = bits_.reserve((bins.columns() + bins.rows()) * bins.stride);
  kernels::BlendTiles job{sprites, bins, {}, nullptr, shader, traits_, cutoff, lights};
  context_.stages.run("bin", [&] {
    // Spheres hide each other by their own depths, so their segments would not add up.
    if (device.is_cuda() && (traits_ & kernels::kSphere) == 0 && sprites.most > Crowding::kLeastSprites)
      allow_splitting(job);
    device.for_each_chunk(chunks, kernels::BinSprites{sprites, bins, job.crowding});
  });
  context_.stages.run("blend", [&] { device.on_either([&](const auto& queue) { launch_tiles(queue, job); }); });
}

void Rasteriser::allow_splitting(kernels::BlendTiles& job) {
  const int tiles = job.bins.tiles();
  uint32_t* loads = loads_.reserve(tiles + 1);
  context_.device.fill(loads, 0, (tiles + 1) * sizeof(uint32_t));
  job.crowding = {loads, loads + tiles, segments_.reserve(Crowding::kSpareBlocks)};
  job.segment_lights =
      segment_lights_.reserve(size_t{Crowding::kSpareBlocks} * kernels::kTileSide * kernels::kTileSide);
}

}  // namespace spindrift
