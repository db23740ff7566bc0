// Turns CUDA's error codes into exceptions.
#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

namespace spindrift::kernels::cuda {

inline void check(cudaError_t error, const char* action) {
  if (error == cudaSuccess) return;
  cudaGetLastError();  // or the next launch would report it again
  throw std::runtime_error(std::string("CUDA could not ") + action + ": " + cudaGetErrorString(error));
}

}  // namespace spindrift::kernels::cuda
