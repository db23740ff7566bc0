// Particles with contacts, or grains, are stepped in the order of their cells, so that neighbours in space are
// neighbours in memory. Each still has the slot of its id in its emitter's ring, which is where it is shown from.
#pragma once

#include "kernels/maths/arithmetic.h"

namespace spindrift::kernels {

/// A vector, and a word that fills it out to 16 bytes.
struct Tagged {
  vec3 vector;
  uint32_t word;
};

/// A GPU's thread reads a whole one in one instruction. A CPU reads one word of many, so there each has a plane.
struct TaggedArray {
  float* words = nullptr;
  int64_t stride = 0;

  /// A search reads a little past the end. And planes a power of two apart would crowd one set of a cache.
  static constexpr int64_t stride_for(int64_t count) { return (count + 1023) / 1024 * 1024 + 144; }

  SPINDRIFT_PORTABLE Tagged operator[](int64_t index) const {
#ifdef __CUDA_ARCH__
    const float4 quad = reinterpret_cast<const float4*>(words)[index];
    return {{quad.x, quad.y, quad.z}, __float_as_uint(quad.w)};
#else
    return {{words[index], words[stride + index], words[2 * stride + index]},
            std::bit_cast<uint32_t>(words[3 * stride + index])};
#endif
  }

  SPINDRIFT_PORTABLE void set(int64_t index, Tagged value) const {
#ifdef __CUDA_ARCH__
    reinterpret_cast<float4*>(words)[index] = {value.vector.x, value.vector.y, value.vector.z,
                                               __uint_as_float(value.word)};
#else
    words[index] = value.vector.x;
    words[stride + index] = value.vector.y;
    words[2 * stride + index] = value.vector.z;
    words[3 * stride + index] = std::bit_cast<float>(value.word);
#endif
  }
};

struct GrainArray {
  TaggedArray positions;   // each with the grain's slot in the ring
  TaggedArray velocities;  // each with the low bits of a step up to which the grain is known to live
};

}  // namespace spindrift::kernels
