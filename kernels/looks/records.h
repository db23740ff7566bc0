// Draw records: 24 bytes that say all that is needed to draw one particle.
//
// Each chunk writes one batch: a count, then a column ("plane") for each word of the record. A record of size 0 is a
// gap.
#pragma once

#include "kernels/device/columns.h"
#include "kernels/maths/arithmetic.h"

namespace spindrift::kernels {

using uint = uint32_t;
SPINDRIFT_PORTABLE auto float_from_bits(Number auto bits) { return bits_as<float>(bits); }
SPINDRIFT_PORTABLE auto float_from_small(Number auto whole) { return convert<float>(convert<int32_t>(whole)); }
#define EACH_LANE(Type) auto

// NOLINTBEGIN: GLSL has none of the spellings that the linter asks for
#include "kernels/looks/record_bits.glsl"
// NOLINTEND

template <class Real>
struct DrawRecordOf {
  static constexpr int kMaterials = 1 << (32 - kMaterialShift);
  static constexpr int kFrames = 1 << (kWrapShift - kFrameShift);

  Vec3<Real> position;
  Uint<Real> size_angle;
  Uint<Real> color;
  Uint<Real> cells;
};
using DrawRecord = DrawRecordOf<float>;
static_assert(offsetof(DrawRecord, size_angle) == sizeof(uint32_t) * kSizeAnglePlane &&
              offsetof(DrawRecord, color) == sizeof(uint32_t) * kColorPlane &&
              offsetof(DrawRecord, cells) == sizeof(uint32_t) * kCellsPlane && kWordsIn<DrawRecord> == kAxisPlane);

/// Where batches of records are.
struct Batches {
  static constexpr int kHeaderWords = 32;  // keeps the planes on cache lines

  uint32_t* words = nullptr;
  int planes = kAxisPlane;

  SPINDRIFT_PORTABLE int64_t stride() const { return kHeaderWords + planes * kChunkSize; }
  SPINDRIFT_PORTABLE uint32_t& count(int64_t batch) const { return words[batch * stride()]; }
  SPINDRIFT_PORTABLE Column* planes_of(int64_t batch) const {
    return reinterpret_cast<Column*>(&count(batch) + kHeaderWords);
  }
};

/// A record's rank orders it by emitter name and id, and breaks ties in depth. A ring's records are already in rank
/// order. A dense pool's are not, so their ranks are written out beside them.
struct Ranks {
  static constexpr uint64_t kWritten = ~uint64_t{0};

  Column* columns = nullptr;              // `words` for each batch; null if the order will not be needed
  const uint64_t* first_ranks = nullptr;  // of each batch of a ring, and kWritten for any other
  int words = 1;

  SPINDRIFT_PORTABLE uint64_t of(int64_t batch, uint32_t slot) const {
    if (first_ranks[batch] != kWritten) return first_ranks[batch] + slot;
    return columns[batch * words][slot] | (words > 1 ? uint64_t{columns[batch * words + 1][slot]} << 32 : 0);
  }
};

/// Pictures need not agree to the last bit, so the GPU may use its approximate square root.
template <class Real>
SPINDRIFT_PORTABLE Real rough_sqrt(Real x) {
#ifdef __CUDA_ARCH__
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return sqrtf(x);
#endif
}

/// Adding this to a small number rounds it, and leaves the whole number in the low bits.
constexpr float kIntoLowBits = 0x1.8p23F;

/// Rounds `value * scale`, which must be under 2^22, into the low bits. The bits of kIntoLowBits remain above it.
SPINDRIFT_PORTABLE auto rounded_bits(Number auto value, float scale) {
  return bits_as<uint32_t>(mul_add(value, scale, kIntoLowBits));
}

}  // namespace spindrift::kernels
