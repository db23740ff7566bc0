// Chooses the passes that lead from one step to another.
//
// Unless particles touch each other or leave snow, only those alive at the goal, and their ancestors, need be
// simulated. A short way is walked in full all the same if some total depends on it.
#pragma once

#include "host/program/layout.h"
#include "kernels/particles/plan.h"

namespace spindrift {

class Route {
 public:
  Route(const Layout& layout, kernels::Step now, kernels::Step goal);

  /// Whether a traced particle will be left out, so that totals are no longer known.
  bool loses_history() const { return !keeps_history_; }
  /// How many steps have something to simulate, at most.
  kernels::Step busy_steps() const { return goal_ - first_busy_step(); }

  /// The next pass. The last has no steps to its goal.
  kernels::Pass next();

 private:
  kernels::Step first_busy_step() const;

  const Layout& layout_;
  kernels::Step now_;
  kernels::Step goal_;
  bool keeps_history_ = true;
};

}  // namespace spindrift
