#pragma once

#include "kernels/device/device.h"
#include "spindrift/simulation.h"

namespace spindrift {

/// `automatic` takes the GPU if one opens, and otherwise the CPU. The other kinds never fall back.
std::unique_ptr<kernels::Device> open_device(const Options& options);

}  // namespace spindrift
