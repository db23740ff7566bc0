#pragma once

#include "spindrift/geometry.h"
#include "spindrift/image.h"
#include "viewer/gl.h"

namespace spindrift::viewer {

/// Uploads an image with all its mip levels. Its top row is at t = 0.
GlObject upload_image(const Image& image);

/// Trilinear.
GlObject make_sampler(std::array<Wrap, 2> wrap);

}  // namespace spindrift::viewer
