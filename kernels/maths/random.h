// Counter-based random numbers: a value is a function of the seed, the emitter's name, the particle's
// id and what it is for, so it is never stored and never depends on the order of work.
#pragma once

#include "kernels/maths/arithmetic.h"

namespace spindrift::kernels {

/// The finaliser of SplitMix64.
template <class Bits>
SPINDRIFT_PORTABLE Bits scramble(Bits bits) {
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ULL;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBULL;
  return bits ^ (bits >> 31);
}
SPINDRIFT_PORTABLE uint64_t combine(uint64_t hash, uint64_t value) {
  return scramble(hash + scramble(value + 0x9E3779B97F4A7C15ULL));
}

/// Every stored result depends on these values: add new ones, but never renumber.
enum class RandomStream : uint8_t {
  lifetime = 0,
  size = 1,
  angle = 2,
  spin = 3,
  color = 4,
  start_frame = 5,
  row = 6,
  radial_speed = 7,
  velocity = 8,    // three values
  spread = 11,     // two
  spin_axis = 13,  // two
  shape = 16,      // up to eight
};

/// The random values of one particle. A run of ids shares the costly 64-bit mixing, and each value then takes two
/// 32-bit multiplications. Both halves of the mixed key enter, so runs do not repeat each other.
template <class Real>
class RandomOf {
 public:
  RandomOf() = default;

  SPINDRIFT_PORTABLE RandomOf(uint64_t emitter_key, Like<Real, uint64_t> id) {
    const Like<Real, uint64_t> key = scramble(emitter_key + (id >> kRunBits) * uint64_t{0x9E3779B97F4A7C15});
    offset_ = convert<uint32_t>(key) + (convert<uint32_t>(id) & ((1U << kRunBits) - 1)) * kStride;
    mask_ = convert<uint32_t>(key >> 32);
  }

  /// The generator of the particle `ids` after `first`, which must be in the same run.
  SPINDRIFT_PORTABLE RandomOf(const RandomOf<float>& first, Uint<Real> ids)
      : offset_(first.offset_ + ids * kStride), mask_(first.mask_) {}

  /// In [0, 1).
  SPINDRIFT_PORTABLE Real uniform(RandomStream stream, int component = 0) const {
    Uint<Real> bits = ((static_cast<uint32_t>(stream) + component) << 16) * kStride + offset_;
    bits = (bits ^ (bits >> 16)) * 0x21F0AAADU;
    bits = (bits ^ (bits >> 15) ^ mask_) * 0x735A2D97U;
    return bits_as<float>((bits >> 9) | 0x3F800000U) - 1;
  }

 private:
  template <class>
  friend class RandomOf;

  static constexpr int kRunBits = 10;  // a run is a whole number of chunks
  static constexpr uint32_t kStride = 0x9E3779B9U;

  Uint<Real> offset_;
  Uint<Real> mask_;
};
using RandomGenerator = RandomOf<float>;

/// A value that is spread evenly from `low` to `low + width`.
template <class T>
struct Uniform {
  T low{};
  T width{};

  SPINDRIFT_PORTABLE auto at(Number auto share) const { return mul_add(width, share, low); }
};

/// Equal areas of the unit square become equal areas of the unit sphere.
template <class Real>
SPINDRIFT_PORTABLE Vec3<Real> on_sphere(Real u, Real v) {
  const Real height = 1 - 2 * u;
  const Vec2<Real> around = on_circle(v) * (2 * sqrtf(u * (1 - u)));
  return {around.x, height, around.y};
}

}  // namespace spindrift::kernels
