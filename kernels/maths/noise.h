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
SPINDRIFT_PORTABLE vec3 add_eddy(vec3 sum, vec3 offset, uint32_t corner, uvec3 phase) {
  uint32_t bits = (corner ^ (corner >> 16)) * 0x21F0AAADU;
  bits ^= bits >> 15;
  const auto wave = [bits](uint32_t multiplier, uint32_t shift) {
    return fabsf(static_cast<float>(static_cast<int32_t>(bits * multiplier + shift))) - 0x1p30F;
  };
  const vec3 potential(wave(0x735A2D97U, phase.x), wave(0x9E3779B1U, phase.y), wave(0x85EBCA6BU, phase.z));
  const float reach = saturate(dot_add(-offset, offset, 0.5F));
  return mul_add(cross(offset, potential), reach * reach * reach, sum);
}

/// Eddies about one unit wide, with a root mean square of about 1.
SPINDRIFT_PORTABLE vec3 curl_noise(vec3 point, uint32_t seed, uvec3 phase) {
  constexpr uint32_t kStrideX = 0x8DA6B343U;
  constexpr uint32_t kStrideY = 0xD8163841U;
  constexpr uint32_t kStrideZ = 0xCB1AB31FU;
  // Adding this rounds to a whole number and leaves it in the low bits, with no conversion to overflow.
  constexpr float kRounder = 0x1.8p23F;

  const vec3 rounded = (point + mul_add(point.x + point.y + point.z, 1 / 3.0F, -0.5F)) + kRounder;
  const vec3 cell = rounded - kRounder;
  const vec3 first = (point - cell) + (cell.x + cell.y + cell.z) * (1 / 6.0F);
  const uint32_t origin = std::bit_cast<uint32_t>(rounded.x) * kStrideX +
                          std::bit_cast<uint32_t>(rounded.y) * kStrideY +
                          std::bit_cast<uint32_t>(rounded.z) * kStrideZ + seed;
  const uint32_t opposite = origin + kStrideX + kStrideY + kStrideZ;

  // The second corner is one step along the largest coordinate, the third one step short along the least.
  const bool x_most = (first.x >= first.y) & (first.x >= first.z);
  const bool y_most = (first.y > first.x) & (first.y >= first.z);
  const bool x_least = (first.x < first.y) & (first.x < first.z);
  const bool y_least = (first.y <= first.x) & (first.y < first.z);
  const vec3 second = first + vec3(x_most ? -5 / 6.0F : 1 / 6.0F, y_most ? -5 / 6.0F : 1 / 6.0F,
                                   (x_most | y_most) ? 1 / 6.0F : -5 / 6.0F);
  const vec3 third = first + vec3(x_least ? 1 / 3.0F : -2 / 3.0F, y_least ? 1 / 3.0F : -2 / 3.0F,
                                  (x_least | y_least) ? -2 / 3.0F : 1 / 3.0F);
  const uint32_t most = y_most ? kStrideY : kStrideZ;
  const uint32_t least = y_least ? kStrideY : kStrideZ;

  vec3 sum = add_eddy(vec3(0), first, origin, phase);
  sum = add_eddy(sum, second, origin + (x_most ? kStrideX : most), phase);
  sum = add_eddy(sum, third, opposite - (x_least ? kStrideX : least), phase);
  sum = add_eddy(sum, first - 0.5F, opposite, phase);
  return sum * (73.4F / 0x1p30F);  // measured over millions of points
}

}  // namespace spindrift::kernels
