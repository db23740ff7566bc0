// A turbulent field with no divergence: the curl of a vector potential (Bridson, Hourihan and
// Nordenstam, "Curl-Noise for Procedural Fluid Flow", 2007).
//
// The potential is a sum of round blobs, one at each corner of a simplex lattice, each with a random
// vector. The curl of a blob has a closed form, so one evaluation of four corners gives all three components.
#pragma once

#include "kernels/maths/arithmetic.h"

namespace spindrift::kernels {

/// The curl of the blob at `offset` from the sample. Each component of its vector is a triangle wave
/// in `phase`, which wraps by integer overflow and so never loses precision as time goes on.
template <class Real>
SPINDRIFT_PORTABLE Vec3<Real> add_eddy(Vec3<Real> sum, Vec3<Real> offset, Uint<Real> bits, uvec3 phase) {
  const auto wave = [bits](uint32_t multiplier, uint32_t shift) {
    return fabsf(convert<float>(convert<int32_t>(bits * multiplier + shift))) - 0x1p30F;
  };
  const Vec3<Real> potential(wave(0x735A2D97U, phase.x), wave(0x9E3779B1U, phase.y), wave(0x85EBCA6BU, phase.z));
  const Real reach = saturate(dot_add(-offset, offset, 0.5F));
  return mul_add(cross(offset, potential), reach * reach * reach, sum);
}

/// The four corners of the lattice round a point: the offset from each, and its random bits.
template <class Real>
struct Simplex {
  Vec3<Real> offsets[3];  // the last corner's is half a unit less than the first's
  Uint<Real> corners[4];
};

template <class Real>
SPINDRIFT_PORTABLE Simplex<Real> simplex_at(Vec3<Real> point, uint32_t seed) {
  constexpr uint32_t kStrideX = 0x8DA6B343U;
  constexpr uint32_t kStrideY = 0xD8163841U;
  constexpr uint32_t kStrideZ = 0xCB1AB31FU;
  // Adding this rounds to a whole number and leaves it in the low bits, with no conversion to overflow.
  constexpr float kRounder = 0x1.8p23F;

  const Vec3<Real> rounded = (point + mul_add(point.x + point.y + point.z, 1 / 3.0F, -0.5F)) + kRounder;
  const Vec3<Real> cell = rounded - kRounder;
  const Vec3<Real> first = (point - cell) + (cell.x + cell.y + cell.z) * (1 / 6.0F);
  const Uint<Real> origin = bits_as<uint32_t>(rounded.x) * kStrideX + bits_as<uint32_t>(rounded.y) * kStrideY +
                            bits_as<uint32_t>(rounded.z) * kStrideZ + seed;
  const Uint<Real> opposite = origin + (kStrideX + kStrideY + kStrideZ);

  // The second corner is one step along the largest coordinate, the third one step short along the least.
  const Bool<Real> x_most = (first.x >= first.y) & (first.x >= first.z);
  const Bool<Real> y_most = (first.y > first.x) & (first.y >= first.z);
  const Bool<Real> x_least = (first.x < first.y) & (first.x < first.z);
  const Bool<Real> y_least = (first.y <= first.x) & (first.y < first.z);
  const Vec3<Real> second = first + Vec3<Real>(choose(x_most, -5 / 6.0F, 1 / 6.0F), choose(y_most, -5 / 6.0F, 1 / 6.0F),
                                               choose(x_most | y_most, 1 / 6.0F, -5 / 6.0F));
  const Vec3<Real> third =
      first + Vec3<Real>(choose(x_least, 1 / 3.0F, -2 / 3.0F), choose(y_least, 1 / 3.0F, -2 / 3.0F),
                         choose(x_least | y_least, -2 / 3.0F, 1 / 3.0F));
  const Uint<Real> most = choose(x_most, kStrideX, choose(y_most, kStrideY, kStrideZ));
  const Uint<Real> least = choose(x_least, kStrideX, choose(y_least, kStrideY, kStrideZ));
  const auto mixed = [](Uint<Real> corner) {
    const Uint<Real> bits = (corner ^ (corner >> 16)) * 0x21F0AAADU;
    return bits ^ (bits >> 15);
  };
  return {{first, second, third}, {mixed(origin), mixed(origin + most), mixed(opposite - least), mixed(opposite)}};
}

/// Eddies about one unit wide, with a root mean square of about 1.
template <class Real>
SPINDRIFT_PORTABLE Vec3<Real> curl_noise(const Simplex<Real>& simplex, uvec3 phase) {
  Vec3<Real> sum = add_eddy(Vec3<Real>(0), simplex.offsets[0], simplex.corners[0], phase);
  sum = add_eddy(sum, simplex.offsets[1], simplex.corners[1], phase);
  sum = add_eddy(sum, simplex.offsets[2], simplex.corners[2], phase);
  sum = add_eddy(sum, simplex.offsets[0] - 0.5F, simplex.corners[3], phase);
  return sum * (73.4F / 0x1p30F);  // measured over millions of points
}

}  // namespace spindrift::kernels
