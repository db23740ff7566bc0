// The pass is compiled several times, so that an emitter pays only for the kind of thing that it uses. On the GPU, code
// that is never run still costs registers and room in the instruction cache. All give the same bits.
#pragma once

namespace spindrift::kernels {

struct Features {
  /// If false: only gravity, drag, noise and one force of each common kind, with no keys or falloff. The emitter then
  /// gets its own launch, with its settings as kernel arguments, which cost no loads or registers.
  bool any_forces = false;
  bool any_colliders = false;  // without this, at most one still plane
  bool events = false;         // and attributes
  bool meshes = false;         // as colliders, as clouds of points, for their colours, or shed; and a tree of colliders

  constexpr bool covers(const Features& needed) const {
    return any_forces >= needed.any_forces && any_colliders >= needed.any_colliders && events >= needed.events &&
           meshes >= needed.meshes;
  }
};

// These are types, so that a profiler shows their names.
struct Common {
  static constexpr Features kHas{};
};
struct CommonWithColliders {
  static constexpr Features kHas{.any_colliders = true};
};
struct CommonWithEvents {
  static constexpr Features kHas{.events = true};
};
struct CommonWithBoth {
  static constexpr Features kHas{.any_colliders = true, .events = true};
};
struct AnyForces {
  static constexpr Features kHas{.any_forces = true, .any_colliders = true};
};
struct Everything {
  static constexpr Features kHas{true, true, true, true};
};

}  // namespace spindrift::kernels
