#pragma once

#include "spindrift/geometry.h"

namespace spindrift {

/// Halves edges until none is longer than `longest` at this scale. The surface keeps its shape and gains no cracks.
/// Returns `geometry` itself if it is fine enough. Throws InputError if that would take too many triangles.
std::shared_ptr<const Geometry> refined(std::shared_ptr<const Geometry> geometry, vec3 scale, double longest);

}  // namespace spindrift
