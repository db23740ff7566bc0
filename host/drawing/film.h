#pragma once

#include "host/drawing/workshop.h"
#include "kernels/drawing/bloom.h"
#include "kernels/drawing/develop.h"

namespace spindrift {

/// A picture's light on the device, from its exposure to the levels of a screen.
class Film {
 public:
  Film(const Workshop& shop, const RenderSettings& settings);

  /// `takes_sums` is whether sprites may be added to it in any order.
  void begin(double time, glm::ivec2 size, bool takes_sums);
  float gain() const { return gain_; }
  const kernels::Sums& sums() const { return sums_; }
  kernels::Float4* lights() const { return picture_.pixels; }

  /// Lays what was drawn over `underlay`, or over the clear colour if that is null.
  void finish(const kernels::LayerPlanes& layers, const kernels::Float4* underlay);

  /// On the device, with the bottom row first.
  std::span<const uint32_t> develop(bool keeps_alpha);

 private:
  void add_bloom();

  const Workshop& shop_;
  const RenderSettings& settings_;
  Room<kernels::Float4> lights_;
  Room<kernels::Float4> bloom_levels_;
  Room<uint64_t> words_;
  Room<uint32_t> carries_;
  Room<uint32_t> levels_;

  kernels::Level picture_{};
  kernels::Sums sums_;
  int64_t empty_sums_ = 0;  // pixels; reading the sums empties them
  float gain_ = 1;
  float bloom_ = 0;
};

}  // namespace spindrift
