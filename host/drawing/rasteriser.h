#pragma once

#include "host/drawing/workshop.h"
#include "kernels/drawing/layers.h"

namespace spindrift {

/// Blends sprites in tiles, from near to far, in rounds whose memory has a fixed limit.
class Rasteriser {
 public:
  Rasteriser(const Workshop& shop, bool has_spheres);

  /// Blends into `lights`. Returns no planes if no sprite touched a tile.
  kernels::LayerPlanes draw(std::span<const kernels::Sprite> sprites, glm::ivec2 size, const kernels::Shader& shader,
                            const kernels::Cutoff& cutoff, kernels::Float4* lights);

 private:
  kernels::Round plan_round(const kernels::TileGrid& grid, std::span<const kernels::Sprite> sprites);
  void run_round(const kernels::Round& round, kernels::BlendTiles job);

  const Workshop& shop_;
  bool has_spheres_;
  kernels::Buffer<kernels::Round> round_;
  Room<uint8_t> closed_;
  Room<uint32_t> pair_starts_;
  Room<uint32_t> run_starts_;
  Room<kernels::SphereDepths> depths_;
  SortRoom pairs_;
};

}  // namespace spindrift
