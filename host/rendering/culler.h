#pragma once

#include "host/rendering/context.h"
#include "host/rendering/materials.h"
#include "host/steppers/batches.h"
#include "kernels/rendering/sprite_order.h"
#include "kernels/rendering/sums.h"

namespace spindrift {

/// Turns draw records into a list of the sprites in view. It sorts them only if their order can matter.
class Culler {
 public:
  Culler(const RenderContext& context, const BatchLayout& layout, const Materials& materials);

  /// Small sprites are added to `sums`, if it has any memory, and left off the list. It waits to learn the count if
  /// `counts`, and otherwise works on as many entries as there are slots.
  kernels::SpriteOrder list(kernels::Batches records, const kernels::Ranks& ranks, const kernels::Camera& camera,
                            const kernels::Sums& sums, const kernels::Shader& shader, bool counts);

  /// The sprites of a counted list, from far to near, on the device.
  std::span<const kernels::Sprite> gather(const kernels::SpriteOrder& order);

 private:
  const RenderContext& context_;
  const BatchLayout& layout_;
  kernels::Buffer<kernels::SpriteSetup> setups_;
  kernels::Buffer<uint16_t> emitters_;  // of each batch
  int64_t known_batches_ = 0;           // the number of batches when `emitters_` was uploaded
  GrowableBuffer<uint32_t> origins_;
  GrowableBuffer<uint32_t> kept_;
  GrowableBuffer<uint32_t> counts_;
  GrowableBuffer<kernels::Sprite> listed_;
  GrowableBuffer<kernels::Sprite> sorted_;
  SortBuffers sort_buffers_;
};

}  // namespace spindrift
