// Blends a pixel's sprites from near to far, and says when the rest can make no difference.
#pragma once

#include "kernels/rendering/bins.h"

namespace spindrift::kernels {

/// Spheres are sorted by their centres, so a later one may still bulge in front of an earlier one.
struct SphereDepths {
  Float4 solid{0, 0, 0, kInfinity};  // the colour and distance of the nearest solid fragment
  float veil = kInfinity;            // the distance of the nearest translucent fragment blended over it

  SPINDRIFT_PORTABLE bool has_solid() const { return solid[3] < kInfinity; }
};

struct NoDepths {};

struct Cutoff {
  float faintest;   // the least light that is visible on black
  float brightest;  // the most light that may be behind
  float largest_radius;
};

template <bool Spheres>
struct Layers {
  Float4 light{};
  [[no_unique_address]] std::conditional_t<Spheres, SphereDepths, NoDepths> depths;

  SPINDRIFT_PORTABLE bool closed() const { return light[3] >= 1; }
  SPINDRIFT_PORTABLE Float4 flattened() const {
    if constexpr (Spheres) {
      if (depths.has_solid()) {
        const Float4 color = mul_add(depths.solid, four(1 - light[3]), light);
        return four(color[0], color[1], color[2], 1);
      }
    }
    return light;
  }

  /// Adds a fragment of a sprite whose centre is at `distance`. Returns whether the pixel is now closed.
  SPINDRIFT_PORTABLE bool add(const Fragment& fragment, [[maybe_unused]] float distance, const Cutoff& cutoff) {
    if constexpr (Spheres) {
      const Float4 piece = fragment.light();
      if (distance - cutoff.largest_radius > depths.solid[3]) {
        light = flattened();
        return true;
      }
      if (piece[3] > kSolidAlpha && fragment.distance < depths.solid[3]) {
        depths.solid = four(piece[0], piece[1], piece[2], fragment.distance);
        if (fragment.distance < depths.veil) light = Float4{}, depths.veil = kInfinity;
      }
      if (depths.has_solid()) return false;
      if (piece[0] + piece[1] + piece[2] + piece[3] > 0) depths.veil = lesser(depths.veil, distance);
    }
    light = mul_add(fragment.color, four(fragment.share * (1 - light[3])), light);
    if (!(light[3] > 1 - 0x1p-8F)) [[likely]]
      return false;
    close_if_dense(cutoff);
    return closed();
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

/// Blends the sprites of every tile into `lights`. Each device has its own loop, in tiles_cpu.cpp or tiles_cuda.cu.
struct BlendTiles {
  SpriteOrder order;
  TileBins bins;
  Crowding crowding;
  Float4* segment_lights;  // a tile of them for each of its spare blocks
  Shader shader;
  int traits;  // that any sprite may have
  Cutoff cutoff;
  Float4* lights;
};

namespace cpu {
template <int Bits>
void launch_tiles(const QueueAt<Bits>& queue, const BlendTiles& job);
}
namespace cuda {
void launch_tiles(const Queue& queue, const BlendTiles& job);
}

}  // namespace spindrift::kernels
