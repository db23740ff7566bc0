#pragma once

#include "host/rendering/context.h"
#include "kernels/rendering/layers.h"

namespace spindrift {

/// Blends sprites in tiles, from near to far, in rounds whose memory has a fixed limit.
class Rasteriser {
 public:
  Rasteriser(const RenderContext& context, bool has_spheres);

  /// Blends into `lights`. Returns no planes if no sprite touched a tile.
  kernels::LayerBuffers draw(std::span<const kernels::Sprite> sprites, glm::ivec2 size, const kernels::Shader& shader,
                             const kernels::Cutoff& cutoff, kernels::Float4* lights);

 private:
  kernels::Round plan_round(const kernels::TileGrid& grid, std::span<const kernels::Sprite> sprites);
  void run_round(const kernels::Round& round, kernels::BlendTiles job);

  const RenderContext& context_;
  bool has_spheres_;
  kernels::Buffer<kernels::Round> round_;
  GrowableBuffer<uint8_t> closed_;
  GrowableBuffer<uint32_t> pair_starts_;
  GrowableBuffer<uint32_t> run_starts_;
  GrowableBuffer<kernels::SphereDepths> depths_;
  SortBuffers pairs_;
};

}  // namespace spindrift
