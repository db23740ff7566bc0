#pragma once

#include "host/device/arena.h"
#include "kernels/emission/birth_parameters.h"
#include "kernels/emission/shedding.h"
#include "spindrift/scene.h"

namespace spindrift {

/// `tearings` is the table for an emitter that is shed from a mesh.
kernels::BirthParameters lower_births(Arena& arena, const Scene& scene, size_t index, kernels::Tearing* tearings);

/// What an emitter's shape holds on the device, without the textures of a painted one, which are not yet decoded.
size_t shape_bytes(const Scene& scene, const Emitter& emitter);

}  // namespace spindrift
