#pragma once

#include "kernels/rendering/shader.h"

namespace spindrift::kernels {

/// The sprites in view, in the device's memory.
struct SpriteOrder {
  const Sprite* sprites = nullptr;
  const uint32_t* places = nullptr;  // in `sprites`, from far to near; null if they lie in that order
  const uint32_t* count = nullptr;
  uint32_t most = 0;  // what the host knows of the count

  /// The place of the sprite that has `nearer` others in front of it, out of `total`.
  SPINDRIFT_PORTABLE uint32_t place_behind(uint32_t nearer, uint32_t total) const {
    return places != nullptr ? places[total - 1 - nearer] : total - 1 - nearer;
  }
};

}  // namespace spindrift::kernels
