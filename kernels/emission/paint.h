// The colour of a mesh or a point cloud where a particle was born. The birthplace is not stored, but recomputed from
// the particle's random numbers.
#pragma once

#include "kernels/emission/shapes.h"

namespace spindrift::kernels {

struct Paint {
  /// Linear, with straight alpha, in 65535ths.
  using Texel = Vector<4, uint16_t>;

  struct Sheet {
    enum class Wrap : uint8_t { repeat, clamp, mirror };

    const Texel* texels;  // the top row first
    int width;
    int height;
    Wrap across;
    Wrap up;

    SPINDRIFT_PORTABLE vec4 at(vec2 uv) const {
      const int row = height - 1 - texel_along(uv.y, up, height);
      return vec4(texels[int64_t{row} * width + texel_along(uv.x, across, width)]) / 65535.0F;
    }

    SPINDRIFT_PORTABLE static int texel_along(float share, Wrap wrap, int texels) {
      if (wrap == Wrap::repeat) share = fraction_of(share);
      if (wrap == Wrap::mirror) share = 1 - fabsf(2 * fraction_of(share / 2) - 1);
      return lesser(static_cast<int>(saturate(share) * static_cast<float>(texels)), texels - 1);
    }
  };

  /// How one facet is painted.
  struct Swatch {
    vec4 colors[3];
    vec2 uvs[3];
    const Sheet* sheet;  // or null
  };

  MeshShape surface;  // with no facets, for points
  const Swatch* swatches;
  PointsShape points;
  const vec4* point_colors;

  SPINDRIFT_PORTABLE vec4 at(const ShapeRandom& random) const {
    if (point_colors != nullptr) return point_colors[points.locate(random)];
    const MeshShape::Place place = surface.locate(random);
    const Swatch& swatch = swatches[place.facet];
    const auto mixed = [&](const auto& corners) {
      return corners[0] + (corners[1] - corners[0]) * place.along.x + (corners[2] - corners[0]) * place.along.y;
    };
    return mixed(swatch.colors) * (swatch.sheet != nullptr ? swatch.sheet->at(mixed(swatch.uvs)) : vec4(1));
  }
};

}  // namespace spindrift::kernels
