// The C++ side of the .glsl files of this folder, which OpenGL compiles too.
#pragma once

#include "kernels/device/device.h"
#include "kernels/looks/records.h"
#include "kernels/rendering/float4.h"
#ifndef __CUDACC__
#include "kernels/rendering/pixel_pack.h"
#endif

#define BORROWED(Type) const Type&
#define FOR_PIXELS      \
  template <class Four> \
  SPINDRIFT_PORTABLE

namespace spindrift::kernels {

using uint = uint32_t;

#include "kernels/rendering/sheet_types.glsl"
#include "kernels/rendering/sprite_types.glsl"

static_assert(sizeof(Sheet) == 32 && sizeof(Sprite) == 40 && sizeof(Material) == 80 && sizeof(Lighting) == 64);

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

/// What a sprite puts on one pixel.
struct Fragment {
  Float4 color;  // premultiplied
  float share;   // of the pixel
  float distance;

  SPINDRIFT_PORTABLE Float4 light() const { return color * share; }
};

/// Holds what the GLSL has as globals. GLSL has no const member functions, so a kernel works on a copy.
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
  SPINDRIFT_PORTABLE Float4 first_texel(Float4 places) const { return texel_at({places[0], places[1]}); }
  SPINDRIFT_PORTABLE Float4 second_texel(Float4 places) const { return texel_at({places[2], places[3]}); }
#else
  template <int X, class Four>
  SPINDRIFT_PORTABLE Four filter(const Four& places) const {
    if constexpr (std::is_same_v<Four, Float4>) {
      Float4 texel;
      filter<X>(cpu::PixelPack<128, 1>(places)).store(&texel);
      return texel;
    } else {
      return (places - four(0.5F)).template filter<X>(atlas.texels, atlas.width);
    }
  }
  SPINDRIFT_PORTABLE auto first_texel(const auto& places) const { return filter<0>(places); }
  SPINDRIFT_PORTABLE auto second_texel(const auto& places) const { return filter<2>(places); }
#endif

  // NOLINTBEGIN: GLSL has none of the spellings that the linter asks for
#include "kernels/rendering/shading.glsl"
#include "kernels/rendering/sheet.glsl"
  // NOLINTEND

  SPINDRIFT_PORTABLE Quad quad_of(const Sprite& sprite, int allowed_traits = kAllTraits) {
    return make_quad(sprite, materials[material_in(sprite.cells)], allowed_traits);
  }

  /// Dims a fragment by how much meshes hide it. `pixel` is the row-major index of (`x`, `y`).
  SPINDRIFT_PORTABLE Fragment behind_meshes(Fragment fragment, const Quad& quad, int x, int y, int pixel) {
    if (mesh_distances == nullptr) return fragment;
    const float lean = (quad.traits & kLeans) != 0 ? lean_at(quad, middle_of(x, y))[0] : 0;
    fragment.share *= unhidden_share(mesh_distances[pixel], fragment.distance + lean, quad.sharpness);
    return fragment;
  }

  /// Calls `take(fragment)` if the quad covers any of the pixel. No texel is fetched otherwise.
  SPINDRIFT_PORTABLE void shade_pixel(const Quad& quad, int traits, int x, int y, int pixel, auto take) {
    const Float4 middle = middle_of(x, y);
    const Float4 offset = offset_of(quad, middle);
    const Float4 cover = cover_at(quad, traits, offset);
    if (!(cover[0] > 0)) return;
    take(behind_meshes({light_at(quad, traits, offset), cover[0], distance_at(quad, traits, middle)[0]}, quad, x, y,
                       pixel));
  }

  SPINDRIFT_PORTABLE static Float4 middle_of(int x, int y) { return four(vec2(x, y) + 0.5F, vec2(x, y) + 0.5F); }
};

}  // namespace spindrift::kernels
