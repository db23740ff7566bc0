#pragma once

#include "host/rendering/context.h"
#include "kernels/rendering/bloom.h"
#include "kernels/rendering/tone_map.h"

namespace spindrift {

/// A picture's linear light on the device, with its exposure, bloom and tone mapping.
class Film {
 public:
  Film(const RenderContext& context, const RenderSettings& settings);

  /// `takes_sums` says whether small additive sprites may be accumulated directly, in `sums()`.
  void begin(double time, glm::ivec2 size, bool takes_sums);
  float gain() const { return gain_; }
  const kernels::Sums& sums() const { return sums_; }
  kernels::Float4* lights() const { return picture_.pixels; }

  /// Lays the sums and the light of `sprites`, which may be null, over `underlay`, or over the clear colour if that is
  /// null.
  void finish(const kernels::Float4* sprites, const kernels::Float4* underlay);

  /// On the device, with the bottom row first.
  std::span<const uint32_t> tone_map(bool keeps_alpha);

 private:
  void add_bloom();

  const RenderContext& context_;
  const RenderSettings& settings_;
  GrowableBuffer<kernels::Float4> lights_;
  GrowableBuffer<kernels::Float4> bloom_levels_;
  GrowableBuffer<uint64_t> words_;
  GrowableBuffer<uint32_t> carries_;
  GrowableBuffer<uint32_t> levels_;

  kernels::Level picture_{};
  kernels::Sums sums_;
  int64_t empty_sums_ = 0;  // how many pixels' sums are known to be zero; reading clears them
  float gain_ = 1;
  float bloom_ = 0;
};

}  // namespace spindrift
