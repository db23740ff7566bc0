#pragma once

#include "kernels/collisions/colliders.h"
#include "kernels/forces/forces.h"

namespace spindrift::kernels {

template <class Law>
constexpr bool kIsCommon = requires { Law::kIsCommon; };

/// A slot for one force of a common kind.
template <class Law>
struct CommonKick {
  SPINDRIFT_PORTABLE static void kick(auto& /*particle*/, auto /*seconds*/) {}
};

template <class Law>
  requires kIsCommon<Law>
struct CommonKick<Law> {
  Law law;
  int acts;

  SPINDRIFT_PORTABLE void kick(auto& particle, auto seconds) const {
    if (acts != 0) law.kick(particle, seconds);
  }
};

template <class... Laws>
struct CommonKicks : CommonKick<Laws>... {
  SPINDRIFT_PORTABLE void kick(auto& particle, auto seconds) const { (CommonKick<Laws>::kick(particle, seconds), ...); }
};

/// The environment of an emitter that has only common forces, all in one piece. Only its noise changes from step to
/// step.
struct CommonPlan {
  StepFlow flow;
  Force::Laws::As<CommonKicks> kicks;
  Collider plane;
  int first_noise;  // among the environment's kicks, of which the rest are all noise
  int planes;
};

}  // namespace spindrift::kernels
