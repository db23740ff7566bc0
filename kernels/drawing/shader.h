// The C++ side of the .glsl files of this folder, which OpenGL compiles too.
#pragma once

#include "kernels/device.h"
#include "kernels/drawing/float4.h"

#define BORROWED(Type) const Type&

namespace spindrift::kernels {

using uint = uint32_t;

#include "kernels/drawing/sheet_types.glsl"
#include "kernels/drawing/sprite_types.glsl"

static_assert(sizeof(Sheet) == 32 && sizeof(Sprite) == 32 && sizeof(Material) == 80 && sizeof(Lighting) == 64);

/// An image that a device can filter.
struct Texture {
  const Float4* texels = nullptr;  // on the CPU, with a row and a texel to spare
  int width = 0;
  uint64_t object = 0;  // on a GPU
};

namespace cpu {
std::shared_ptr<const Texture> make_texture(const Queue& queue, std::span<const vec4> texels, int width);
}
namespace cuda {
std::shared_ptr<const Texture> make_texture(const Queue& queue, std::span<const vec4> texels, int width);
}

/// Its members stand for what GLSL has as globals. GLSL has no const functions, so a kernel works on a copy.
struct Shader {
  Texture atlas;
  const Float4* levels;  // the corner, then the size of a cell
  const Material* materials;
  Lighting lighting;
  const Float4* mesh_distances;  // four samples for each pixel; null with no meshes

  SPINDRIFT_PORTABLE Float4 level_at(int index) const { return levels[index]; }

#ifdef __CUDACC__
  SPINDRIFT_PORTABLE Float4 texel_at([[maybe_unused]] vec2 place) const {
    float4 texel{};
#ifdef __CUDA_ARCH__
    texel = tex2D<float4>(atlas.object, place.x, place.y);
#endif
    return {texel.x, texel.y, texel.z, texel.w};
  }
  SPINDRIFT_PORTABLE Float4 texels_at(Float4 places, float share) const {
    return mixed(texel_at({places[0], places[1]}), texel_at({places[2], places[3]}), share);
  }
#else
  SPINDRIFT_PORTABLE Float4 texel_at(vec2 place) const { return texels_at(four(place, place), 0); }
  /// Filters at two places, and mixes the results.
  SPINDRIFT_PORTABLE Float4 texels_at(Float4 places, float share) const {
    const Int4 whole = __builtin_convertvector(places - 0.5F, Int4);
    const Float4 part = places - 0.5F - __builtin_convertvector(whole, Float4);
    const auto filter = [&](int x, int y) {
      const Float4* upper = atlas.texels + static_cast<uint32_t>(whole[y] * atlas.width + whole[x]);
      const Float4* lower = upper + atlas.width;
      return mixed(mixed(upper[0], lower[0], part[y]), mixed(upper[1], lower[1], part[y]), part[x]);
    };
    return mixed(filter(0, 1), filter(2, 3), share);
  }
#endif

  // NOLINTBEGIN: GLSL has none of the spellings that the linter asks for
#include "kernels/drawing/shading.glsl"
#include "kernels/drawing/sheet.glsl"
  // NOLINTEND

  SPINDRIFT_PORTABLE Quad quad_of(const Sprite& sprite) {
    return make_quad(sprite, materials[sprite.cells >> 21], kAllTraits);
  }

  /// `index` is the pixel's, counted by rows.
  SPINDRIFT_PORTABLE Fragment fragment_at(const Quad& quad, int traits, int x, int y, int index) {
    Fragment fragment = shade(quad, traits, vec2(x, y) + 0.5F);
    if (mesh_distances != nullptr)
      fragment.light = fragment.light * unhidden_share(mesh_distances[index], fragment.distance, quad.sharpness);
    return fragment;
  }
};

/// Calls `action` with a quad's traits. The CPU has a loop of its own for each of the common sets.
SPINDRIFT_PORTABLE void with_traits(int traits, auto action) {
#ifndef __CUDACC__
  if (traits == 0) return action(0);
  if (traits == kFlat) return action(kFlat);
  if (traits == kTwoFrames) return action(kTwoFrames);
#endif
  action(traits);
}

}  // namespace spindrift::kernels
