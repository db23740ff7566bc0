// Chooses the passes that lead a system from one step to another.
//
// Without a history, only the particles alive at the goal, and their ancestors, need be simulated. A short advance is
// still simulated in full if a total depends on it.
#pragma once

#include <functional>

#include "host/steppers/layout.h"
#include "kernels/steppers/plan.h"

namespace spindrift {

class Route {
 public:
  /// Given the start of a pass and its steps, returns how many of those to take.
  using Limit = std::function<int(kernels::Step, int)>;

  /// `members` are whole chains of sub-emitters.
  Route(const Layout& layout, std::span<const int> members, kernels::Step now, kernels::Step goal);

  /// False if particles that count towards a total are left out.
  bool keeps_totals() const { return keeps_totals_; }

  /// The next pass. The last has no steps to its goal.
  kernels::Pass next(const Limit& limit);

 private:
  /// The first step from which an emitter's births are simulated.
  kernels::Step first_step_of(const EmitterLayout& emitter) const;
  kernels::Step first_busy_step() const;

  const Layout& layout_;
  std::span<const int> members_;
  kernels::Step now_;
  kernels::Step goal_;
  bool keeps_totals_ = true;
};

}  // namespace spindrift
