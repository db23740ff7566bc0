// Each file of this folder names kernels, and is compiled twice: by g++ for the CPU, and by nvcc for the GPU.
#pragma once

#ifdef __CUDACC__
#include "kernels/cuda/launch.h"
#define SPINDRIFT_SIDE cuda
#else
#include "kernels/cpu/launch.h"
#define SPINDRIFT_SIDE cpu
#endif

#define SPINDRIFT_FOR_EACH(...) template void SPINDRIFT_SIDE::launch(const Queue&, int64_t, const __VA_ARGS__&)
#define SPINDRIFT_FOR_EACH_CHUNK(...) template void SPINDRIFT_SIDE::launch_chunks(const Queue&, int, const __VA_ARGS__&)
