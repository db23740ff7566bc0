// Blends a pixel's sprites from near to far, and says when the rest can make no difference.
#pragma once

#include "kernels/rendering/bins.h"

namespace spindrift::kernels {

/// Spheres are sorted by their centres, so a later one may still bulge in front of an earlier one.
struct SphereDepths {
  Float4 solid{0, 0, 0, kInfinity};  // the colour and distance of the nearest solid fragment
  float veil = kInfinity;            // the distance of the nearest translucent fragment blended over it
};

struct Cutoff {
  float faintest;   // the least light that is visible on black
  float brightest;  // the most light that may be behind
  float largest_radius;
};

template <bool Spheres>
struct Layers {
  Float4 light{};
  SphereDepths depths;

  SPINDRIFT_PORTABLE bool closed() const { return light[3] >= 1; }
  SPINDRIFT_PORTABLE bool has_solid() const { return Spheres && depths.solid[3] < kInfinity; }
  SPINDRIFT_PORTABLE Float4 flattened() const {
    if (!has_solid()) return light;
    const Float4 color = mul_add(depths.solid, four(1 - light[3]), light);
    return four(color[0], color[1], color[2], 1);
  }

  /// Adds the fragment that `shade` gives, of a sprite whose centre is at `distance`.
  SPINDRIFT_PORTABLE void add(float distance, const Cutoff& cutoff, auto shade) {
    if (Spheres && distance - cutoff.largest_radius > depths.solid[3]) {
      light = flattened();
      return;
    }
    const Fragment fragment = shade();
    const Float4 piece = fragment.light;
    if constexpr (Spheres) {
      if (piece[3] > kSolidAlpha && fragment.distance < depths.solid[3]) {
        depths.solid = four(piece[0], piece[1], piece[2], fragment.distance);
        if (fragment.distance < depths.veil) light = Float4{}, depths.veil = kInfinity;
      }
      if (has_solid()) return;
      if (piece[0] + piece[1] + piece[2] + piece[3] > 0) depths.veil = lesser(depths.veil, distance);
    }
    light = mul_add(piece, four(1 - light[3]), light);
    if (light[3] > 1 - 0x1p-8F) [[unlikely]]
      close_if_dense(cutoff);
  }

 private:
  /// Makes the pixel opaque once anything behind could change it by less than one 8-bit sRGB level. What is hidden is
  /// assumed to have the pixel's own colour.
  SPINDRIFT_PORTABLE void close_if_dense(const Cutoff& cutoff) {
    const float unnoticed = cutoff.faintest + 0x1p-8F * lesser(lesser(light[0], light[1]), light[2]);
    if ((1 - light[3]) * cutoff.brightest >= unnoticed) return;
    const Float4 color = light * (1 / light[3]);
    light = four(color[0], color[1], color[2], 1);
  }
};

/// The sprites' layers for the whole picture, kept between rounds.
struct LayerBuffers {
  Float4* lights = nullptr;
  SphereDepths* depths = nullptr;  // null if the scene has no spheres

  template <bool Spheres>
  SPINDRIFT_PORTABLE Layers<Spheres> load(int64_t pixel) const {
    return {lights[pixel], Spheres ? depths[pixel] : SphereDepths{}};
  }
  template <bool Spheres>
  SPINDRIFT_PORTABLE void store(int64_t pixel, const Layers<Spheres>& layers) const {
    lights[pixel] = layers.light;
    if (Spheres) depths[pixel] = layers.depths;
  }
};

/// Blends one round's sprites into every tile. Each device has its own loop, in tiles_cpu.cpp or tiles_cuda.cu.
struct BlendTiles {
  TileGrid grid;
  Shader shader;
  Cutoff cutoff;
  LayerBuffers planes;
  bool is_first_round;
  const Sprite* sprites;
  const uint32_t* places;  // in `sprites`, tile by tile
  const uint32_t* starts;  // of each tile's places
  Round* round;

  SPINDRIFT_PORTABLE void close(int tile) const {
    grid.closed[tile] = 1;
    atomic_add(round->closed_tiles, 1);
  }
};

namespace cpu {
constexpr int kTileSideBits = 5;
void launch_tiles(const Queue& queue, const BlendTiles& job);
}  // namespace cpu
namespace cuda {
constexpr int kTileSideBits = 4;
void launch_tiles(const Queue& queue, const BlendTiles& job);
}  // namespace cuda

}  // namespace spindrift::kernels
