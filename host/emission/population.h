#pragma once

#include "spindrift/scene.h"

namespace spindrift {

/// As `estimate_peak`, for one emitter, and closer for a trail.
double estimate_peak_of(const Scene& scene, const Emitter& emitter);

}  // namespace spindrift
