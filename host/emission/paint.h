#pragma once

#include "host/device/arena.h"
#include "kernels/emission/paint.h"
#include "spindrift/scene.h"

namespace spindrift {

/// Null for an emitter that does not take the colours of its shape.
const kernels::Paint* lower_paint(Arena& arena, const Scene& scene, size_t index, const kernels::Shape& lowered);
/// The device memory that the textures of that Paint take.
size_t texel_bytes(const Scene& scene, size_t index);

}  // namespace spindrift
