// Particles that interact are stepped in cell order, so that neighbours in space are neighbours in memory. Each also
// keeps a slot in its emitter's pool, from which it is drawn and exported.
#pragma once

#include "kernels/maths/arithmetic.h"

namespace spindrift::kernels {

/// A vector, and a word that fills it out to 16 bytes.
template <class Real>
struct TaggedOf {
  Vec3<Real> vector;
  Uint<Real> word;
};
using Tagged = TaggedOf<float>;

/// An array of Tagged. On a GPU each is a float4, for one 16-byte load. On the CPU each word has a column, for SIMD.
struct TaggedArray {
  float* words = nullptr;
  int64_t stride = 0;

  /// Padded because the neighbour search reads a little past the end, and because columns a power of two apart would
  /// compete for the same cache set.
  static constexpr int64_t stride_for(int64_t count) { return (count + 1023) / 1024 * 1024 + 144; }

  /// As `load_run`.
  template <class Index>
  SPINDRIFT_PORTABLE TaggedOf<Like<Index, float>> operator[](Index index) const {
#ifdef __CUDA_ARCH__
    const float4 quad = reinterpret_cast<const float4*>(words)[index];
    return {{quad.x, quad.y, quad.z}, __float_as_uint(quad.w)};
#else
    const auto column = [&](int word) { return load_run(words + word * stride, index); };
    return {{column(0), column(1), column(2)}, bits_as<uint32_t>(column(3))};
#endif
  }

  template <class Index>
  SPINDRIFT_PORTABLE void set(Index index, const TaggedOf<Like<Index, float>>& value) const {
#ifdef __CUDA_ARCH__
    reinterpret_cast<float4*>(words)[index] = {value.vector.x, value.vector.y, value.vector.z,
                                               __uint_as_float(value.word)};
#else
    store_run(words, index, value.vector.x);
    store_run(words + stride, index, value.vector.y);
    store_run(words + 2 * stride, index, value.vector.z);
    store_run(words + 3 * stride, index, bits_as<float>(value.word));
#endif
  }
};

struct CellArrays {
  TaggedArray positions;   // each with the particle's slot in the pool
  TaggedArray velocities;  // each with the last step (low bits) that the particle is known to survive
};

}  // namespace spindrift::kernels
