// What grains do to each other in one substep: a spring and a dashpot for each pair that overlaps (Cundall and
// Strack, 1979). A pair's push is rounded to integers, which are opposite for the two and add up in any order.
#pragma once

#include "kernels/device/native.h"
#include "kernels/neighbours/grid.h"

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

  /// `offset` and `velocity` are the other grain's, from this one.
  template <class Real>
  SPINDRIFT_PORTABLE Vec3<Int<Real>> push(Vec3<Real> offset, Real squared, Vec3<Real> velocity) const {
    constexpr float kLargest = 0x1p26F;
    const Real nearness = inverse_sqrt(squared);
    const Real along = mul_add(-nearness, mul_add(shear * nearness, dot(velocity, offset), push_at_centre), stiffness);
    const Vec3<Real> exact = mul_add(offset, along, velocity * drag);
    const auto whole = [](Real value) { return convert<int32_t>(clamped(value, -kLargest, kLargest)); };
    return {whole(exact.x), whole(exact.y), whole(exact.z)};
  }
};

/// What one grain's neighbours add up to. A CPU takes a vector of them at a time, and has a sum for each lane.
template <class Real>
class ContactSum {
 public:
  static constexpr int kWidth = kWordsIn<Real>;

  SPINDRIFT_PORTABLE ContactSum(const ContactLaw& law, const CellArrays& grains, uint32_t grain)
      : law_(law), position_(grains.positions[grain].vector), velocity_(grains.velocities[grain].vector) {}

  /// Adds the pushes from the grains in [first, end) that touch this one. One of the runs includes the grain itself.
  SPINDRIFT_PORTABLE void add(const CellArrays& grains, int first, int end) {
    constexpr float kLeastSquared = 1e-30F;
    for (; first < end; first += kWidth) {
      const Int<Real> others = first;
      const Vec3<Real> offset = grains.positions[others].vector - position_;
      const Real squared = dot_add(offset, offset, kLeastSquared);
      const Bool<Real> touches = (squared < law_.diameter_squared) & (lane_numbers() < end - first);
      if (kWidth == 1 && !any(touches)) continue;
      const Vec3<Uint<Real>> push(law_.push(offset, squared, grains.velocities[others].vector - velocity_));
      push_ += choose(touches, push, Vec3<Uint<Real>>(0));
      touching_ += choose(touches, 1U, 0U);
      coincident_ += choose(touches & (squared == kLeastSquared), 1U, 0U);
    }
  }

  /// The change of velocity, and whether another grain is at the very same point, where a push has no direction.
  SPINDRIFT_PORTABLE Tagged kick() const {
    const auto touching = static_cast<float>(static_cast<int32_t>(sum_of_lanes(touching_)));
    const float ease = touching > law_.crowd ? law_.crowd / (4 * touching) : 1;
    const ivec3 push(sum_of_lanes(push_.x), sum_of_lanes(push_.y), sum_of_lanes(push_.z));
    return {vec3(push) * (law_.unit * ease), sum_of_lanes(coincident_) > 1 ? 1U : 0U};
  }

 private:
  const ContactLaw& law_;
  vec3 position_;
  vec3 velocity_;
  Vec3<Uint<Real>> push_{0U};
  Uint<Real> touching_ = 0;
  Uint<Real> coincident_ = 0;
};

/// The runs round one cell, copied end to end. A run has about five grains, and would leave most of a vector empty.
class NeighbourCache {
 public:
  SPINDRIFT_PORTABLE NeighbourCache(const CellArrays& sorted, const Grid& grid, uint32_t entry) {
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

  SPINDRIFT_PORTABLE bool fits() const { return count_ <= kCapacity - kSpare; }
  SPINDRIFT_PORTABLE void add_to(auto& sum) {
    sum.add({{positions_[0], kCapacity}, {velocities_[0], kCapacity}}, 0, static_cast<int>(count_));
  }

 private:
  static constexpr int kCapacity = 272;
  static constexpr int kPiece = 8;
  static constexpr int kSpare = 16;  // for the last piece that is written, and the widest vector that is read

  SPINDRIFT_PORTABLE static void copy(const TaggedArray& from, int axis, int64_t first, float* to) {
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
    ContactSum<NativeReal> sum(law, sorted, grain);
    grid.for_each_run(entry, [&](int first, int end) { sum.add(sorted, first, end); });
    kicks.set(grain, sum.kick());
  }

  SPINDRIFT_PORTABLE void sum_for_cell(uint32_t entry) const {
    NeighbourCache cache(sorted, grid, entry);
    for (uint32_t grain = grid.starts[entry], end = grid.starts[entry + 1]; grain < end; ++grain) {
      if (!cache.fits()) [[unlikely]] {
        sum_for_grain(grain, entry);
        continue;
      }
      ContactSum<NativeReal> sum(law, sorted, grain);
      cache.add_to(sum);
      kicks.set(grain, sum.kick());
    }
  }
};

}  // namespace spindrift::kernels
