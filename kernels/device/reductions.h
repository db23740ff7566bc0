// As launches.h, for a file that names a reduction.
#pragma once

#include "kernels/device/launches.h"

#ifdef __CUDACC__
#include "kernels/device/cuda/reduce.h"
#endif

#define SPINDRIFT_REDUCE(...) \
  template void SPINDRIFT_SIDE::launch_reduction(const OwnQueue&, int64_t, const __VA_ARGS__&, __VA_ARGS__::Result*)
#define SPINDRIFT_SUM(...) template uint64_t SPINDRIFT_SIDE::launch_sum(const OwnQueue&, int64_t, const __VA_ARGS__&)
