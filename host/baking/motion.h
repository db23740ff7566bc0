#pragma once

#include "spindrift/image.h"
#include "spindrift/values.h"

namespace spindrift {

/// For each pixel of `frame`, the move in a whole frame that best turns it into the pictures half a frame before and
/// after, whatever they have changed in brightness or colour. Either may be null, at an end of the sheet.
std::vector<vec2> fit_motion(const Image& frame, const Image* before, const Image* after);

}  // namespace spindrift
