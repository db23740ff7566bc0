// Spreads a share of all light into a glow: the picture is halved again and again, and the levels are then mixed
// on the way back up. Every filter's weights add up to 1, so no light is made, and there is no threshold to flicker at.
#pragma once

#include "kernels/rendering/float4.h"

namespace spindrift::kernels {

struct Level {
  Float4* pixels;
  ivec2 size;

  SPINDRIFT_PORTABLE int64_t count() const { return int64_t{size.x} * size.y; }
  SPINDRIFT_PORTABLE ivec2 place_of(int64_t item) const {
    const auto row = static_cast<int>(static_cast<uint32_t>(item) / static_cast<uint32_t>(size.x));
    return {static_cast<int>(item) - row * size.x, row};
  }
  SPINDRIFT_PORTABLE int column(int x) const { return clamped(x, 0, size.x - 1); }
  SPINDRIFT_PORTABLE const Float4* row(int y) const { return pixels + int64_t{clamped(y, 0, size.y - 1)} * size.x; }
};

/// One item for each pixel of `to`. The weights are 1, 3, 3, 1 each way.
struct HalveLevel {
  Level from;
  Level to;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    const ivec2 at = 2 * to.place_of(item);
    const auto filter = [](auto tap) { return mul_add(tap(0) + tap(1), four(3), tap(-1) + tap(2)); };
    to.pixels[item] = filter([&](int down) {
                        const Float4* row = from.row(at.y + down);
                        return filter([&](int across) { return row[from.column(at.x + across)]; });
                      }) *
                      (1 / 64.0F);
  }
};

/// One item for each pixel of `to`, which mixes in `share` of `from`, the level half its size.
struct MixLevels {
  Level from;
  Level to;
  float share;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    const ivec2 at = to.place_of(item);
    const ivec2 nearest = at >> 1;
    const ivec2 next = nearest + 2 * (at & 1) - 1;
    const auto along = [&](const Float4* row) { return mixed(row[nearest.x], row[from.column(next.x)], 0.25F); };
    to.pixels[item] = mixed(to.pixels[item], mixed(along(from.row(nearest.y)), along(from.row(next.y)), 0.25F), share);
  }
};

}  // namespace spindrift::kernels
