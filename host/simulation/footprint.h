#pragma once

#include "host/steppers/layout.h"

namespace spindrift {

/// What a scene is sure to need on its device, to step it.
size_t least_state_bytes(const Scene& scene, const Layout& layout);

/// The one to blame for a lack of memory. None if there are no emitters.
std::optional<size_t> largest_emitter(const Layout& layout);

/// Throws InputError, with the key of that emitter's births, unless the device has so many bytes free.
void require_memory(const Scene& scene, std::optional<size_t> emitter, size_t bytes, const kernels::Device& device,
                    bool is_more);

}  // namespace spindrift
