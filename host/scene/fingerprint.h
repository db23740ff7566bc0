#pragma once

#include "spindrift/scene.h"

namespace spindrift {

/// The keys that decide where particles are and that differ from their defaults, as one text. Scenes with the
/// same text and geometry have the same state. Checkpoints store its hash, so the text for a given scene may never
/// change.
std::string describe_motion(const Scene& scene);

}  // namespace spindrift
