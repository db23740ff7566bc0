// For the .cpp files under kernels/, which name the kernels to build. Each is compiled by g++ for every vector width,
// and by nvcc for the GPU. One whose name ends in _cpu is for the CPU alone.
#pragma once

#ifdef __CUDACC__
#include "kernels/device/cuda/launch.h"
#define SPINDRIFT_SIDE cuda
#else
#include "kernels/device/cpu/launch.h"
#define SPINDRIFT_SIDE cpu
#endif

#define SPINDRIFT_FOR_EACH(...) template void SPINDRIFT_SIDE::launch(const OwnQueue&, int64_t, const __VA_ARGS__&)
#define SPINDRIFT_FOR_EACH_CHUNK(...) \
  template void SPINDRIFT_SIDE::launch_chunks(const OwnQueue&, int, const __VA_ARGS__&)
