#pragma once

#include "host/drawing/materials.h"
#include "host/drawing/workshop.h"
#include "host/program/layout.h"
#include "kernels/drawing/sums.h"

namespace spindrift {

/// Turns draw records into a list of the sprites in view. It sorts them only if their order can matter.
class Sifter {
 public:
  enum class Order : uint8_t { far_first, near_first };

  Sifter(const Workshop& shop, const Layout& layout, const Materials& materials);

  /// Small sprites are added to `sums`, if it has any memory, and left off the list. The list is on the device.
  std::span<const kernels::Sprite> list(kernels::Batches records, const kernels::Lens& lens, const kernels::Sums& sums,
                                        const kernels::Shader& shader, Order order);

 private:
  const Workshop& shop_;
  DrawGroup group_;
  kernels::Buffer<kernels::Posture> postures_;
  kernels::Buffer<uint16_t> emitters_;
  Room<uint32_t> kept_;
  Room<uint32_t> counts_;
  Room<kernels::Sprite> listed_;
  Room<kernels::Sprite> sorted_;
  SortRoom sort_room_;
};

}  // namespace spindrift
