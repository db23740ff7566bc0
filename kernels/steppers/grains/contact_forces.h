// What grains do to each other in one substep: a spring and a dashpot for each pair that overlaps (Cundall and
// Strack, 1979). A pair's push is rounded to integers, which are opposite for the two and add up in any order.
#pragma once

#include "kernels/neighbours/grid.h"

#ifdef __CUDACC__
#define SPINDRIFT_KEEP_LOOP
#else
/// g++ would unroll a short loop before it tried to vectorise it.
#define SPINDRIFT_KEEP_LOOP _Pragma("GCC unroll 1")
#endif

namespace spindrift::kernels {

/// Each coefficient is multiplied by the substep and divided by `unit`.
struct ContactLaw {
  float diameter_squared;
  float stiffness;
  float push_at_centre;  // stiffness * diameter - cohesion
  float shear;
  float drag;  // damping + shear
  float unit;  // m/s
  /// The substep is short enough for this many neighbours. A grain with more is eased, or it would be flung away.
  float crowd;
  /// The largest push, in `unit`s. It is a member because a constant would make g++ branch.
  float largest = 0x1p26F;

  /// `offset` and `velocity` are the other grain's, from this one.
  SPINDRIFT_PORTABLE ivec3 push(vec3 offset, float squared, vec3 velocity) const {
    const float nearness = inverse_sqrt(squared);
    const float along = mul_add(-nearness, mul_add(shear * nearness, dot(velocity, offset), push_at_centre), stiffness);
    const vec3 exact = mul_add(offset, along, velocity * drag);
    const auto whole = [this](float value) { return static_cast<int32_t>(clamped(value, -largest, largest)); };
    return {whole(exact.x), whole(exact.y), whole(exact.z)};
  }
};

/// What one grain's neighbours add up to. A CPU takes a vector of them at a time, and has a sum for each lane.
class ContactSum {
 public:
#ifdef __CUDA_ARCH__
  static constexpr int kWidth = 1;
#else
  static constexpr int kWidth = 16;
#endif

  SPINDRIFT_PORTABLE ContactSum(const ContactLaw& law, const CellArrays& grains, uint32_t grain)
      : law_(law), position_(grains.positions[grain].vector), velocity_(grains.velocities[grain].vector) {}

  /// Adds the pushes from the grains in [first, end) that touch this one. One of the runs includes the grain itself.
  SPINDRIFT_PORTABLE void add(const CellArrays& grains, int64_t first, int64_t end) {
    constexpr float kLeastSquared = 1e-30F;
    for (; first < end; first += kWidth) {
      const auto left = static_cast<int>(end - first);
      SPINDRIFT_KEEP_LOOP
      for (int lane = 0; lane < kWidth; ++lane) {
        const vec3 offset = grains.positions[first + lane].vector - position_;
        const float squared = dot_add(offset, offset, kLeastSquared);
        const bool touches = (squared < law_.diameter_squared) & (lane < left);
        if (kWidth == 1 && !touches) continue;
        const ivec3 push = law_.push(offset, squared, grains.velocities[first + lane].vector - velocity_);
        const uint32_t mask = -static_cast<uint32_t>(touches);  // with `?:`, g++ would branch
        x_[lane] += push.x & mask;
        y_[lane] += push.y & mask;
        z_[lane] += push.z & mask;
        touching_[lane] -= mask;
        coincident_[lane] += mask & static_cast<uint32_t>(squared == kLeastSquared);
      }
    }
  }

  /// The change of velocity, and whether another grain is at the very same point, where a push has no direction.
  SPINDRIFT_PORTABLE Tagged kick() const {
    const auto touching = static_cast<float>(total(touching_));
    const float ease = touching > law_.crowd ? law_.crowd / (4 * touching) : 1;
    return {vec3(ivec3(total(x_), total(y_), total(z_))) * (law_.unit * ease), total(coincident_) > 1 ? 1U : 0U};
  }

 private:
  using Sums = uint32_t[kWidth];

  SPINDRIFT_PORTABLE static int32_t total(const Sums& lanes) {
    uint32_t all = 0;
    SPINDRIFT_KEEP_LOOP
    for (int lane = 0; lane < kWidth; ++lane) all += lanes[lane];
    return static_cast<int32_t>(all);
  }

  const ContactLaw& law_;
  vec3 position_;
  vec3 velocity_;
  Sums x_{};
  Sums y_{};
  Sums z_{};
  Sums touching_{};
  Sums coincident_{};
};

/// The runs round one cell, copied end to end. A run has about five grains, and would leave most of a vector empty.
class NeighbourCache {
 public:
  NeighbourCache(const CellArrays& sorted, const Grid& grid, uint32_t entry) {
    grid.for_each_run(entry, [&](int64_t first, int64_t end) {
      int64_t place = std::exchange(count_, count_ + end - first);
      if (!fits()) return;
      do {
        for (int axis = 0; axis < 3; ++axis) {
          copy(sorted.positions, axis, first, &positions_[axis][place]);
          copy(sorted.velocities, axis, first, &velocities_[axis][place]);
        }
        place += kPiece;
      } while ((first += kPiece) < end);
    });
  }

  bool fits() const { return count_ <= kCapacity - ContactSum::kWidth; }
  void add_to(ContactSum& sum) { sum.add({{positions_[0], kCapacity}, {velocities_[0], kCapacity}}, 0, count_); }

 private:
  static constexpr int kCapacity = 272;
  static constexpr int kPiece = 8;

  static void copy(const TaggedArray& from, int axis, int64_t first, float* to) {
    memcpy(to, from.words + axis * from.stride + first, kPiece * sizeof(float));
  }

  alignas(64) float positions_[4][kCapacity];
  alignas(64) float velocities_[4][kCapacity];
  int64_t count_ = 0;
};

/// One item for each place in the arrays.
struct SumContactForces {
  CellArrays sorted;
  Grid grid;
  ContactLaw law;
  TaggedArray kicks;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    if (item >= grid.total()) return;
    const auto grain = static_cast<uint32_t>(item);
    const uint32_t entry = grid.entry_of(sorted.positions[grain].vector);
#ifdef __CUDA_ARCH__
    sum_for_grain(grain, entry);
#else
    if (grain == grid.starts[entry]) sum_for_cell(entry);
#endif
  }

 private:
  SPINDRIFT_PORTABLE void sum_for_grain(uint32_t grain, uint32_t entry) const {
    ContactSum sum(law, sorted, grain);
    grid.for_each_run(entry, [&](uint32_t first, uint32_t end) { sum.add(sorted, first, end); });
    kicks.set(grain, sum.kick());
  }

  void sum_for_cell(uint32_t entry) const {
    NeighbourCache cache(sorted, grid, entry);
    for (uint32_t grain = grid.starts[entry], end = grid.starts[entry + 1]; grain < end; ++grain) {
      if (!cache.fits()) [[unlikely]] {
        sum_for_grain(grain, entry);
        continue;
      }
      ContactSum sum(law, sorted, grain);
      cache.add_to(sum);
      kicks.set(grain, sum.kick());
    }
  }
};

}  // namespace spindrift::kernels
