// For a kernel over items that has vector work of its own, such as a loop over one particle's neighbours.
#pragma once

#include "kernels/maths/numbers.h"
#ifndef __CUDACC__
#include "kernels/device/cpu/simd.h"
#endif

namespace spindrift::kernels {

#ifdef __CUDACC__
using NativeReal = float;
SPINDRIFT_PORTABLE int32_t lane_numbers() { return 0; }
#else
/// As many floats as one thread works on at once.
using NativeReal = cpu::Simd<float>;
SPINDRIFT_PORTABLE Int<NativeReal> lane_numbers() { return Int<NativeReal>::counting(); }
#endif

constexpr int kNativeLanes = sizeof(NativeReal) / sizeof(float);

}  // namespace spindrift::kernels
