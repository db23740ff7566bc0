// The pass is compiled several times, so that an emitter pays only for the kind of thing that it uses. On the
// GPU, code that is never run still costs registers and room in the instruction cache. All give the same bits.
#pragma once

#include <cstdint>

namespace spindrift::kernels {

enum class Features : uint8_t {
  /// Gravity, drag, noise, and at most one attractor, one vortex and one plane, with no keys or falloff.
  /// Such an emitter has a launch to itself, with its settings among the arguments. A GPU reads those as
  /// parts of its instructions, with no loads and no registers.
  common,
  obstacles,  // the same, with any colliders
  all,        // every force and collider, for any number of emitters in one launch
  family,     // and parents and children, contacts, and all that involves a mesh
};

constexpr bool launches_alone(Features features) { return features < Features::all; }

}  // namespace spindrift::kernels
