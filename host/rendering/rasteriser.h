#pragma once

#include "host/rendering/context.h"
#include "kernels/rendering/layers.h"

namespace spindrift {

/// Blends sprites in tiles, from near to far. It only enqueues.
class Rasteriser {
 public:
  /// `traits` are all that any sprite may have.
  Rasteriser(const RenderContext& context, int traits);

  /// Sets every pixel of `lights`.
  void draw(const kernels::SpriteOrder& sprites, glm::ivec2 size, const kernels::Shader& shader,
            const kernels::Cutoff& cutoff, kernels::Float4* lights);

 private:
  void allow_splitting(kernels::BlendTiles& job);

  const RenderContext& context_;
  int traits_;
  GrowableBuffer<uint32_t> bits_;
  GrowableBuffer<uint32_t> loads_;
  GrowableBuffer<kernels::Crowding::Segment> segments_;
  GrowableBuffer<kernels::Float4> segment_lights_;
};

}  // namespace spindrift
