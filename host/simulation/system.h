#pragma once

#include "host/steppers/emitters.h"
#include "kernels/steppers/plan.h"

namespace spindrift {

/// Emitters that take the same passes, and their steppers. Each system finds its own way to a time, so an emitter that
/// must take every step does not make the others take them too.
class System {
 public:
  /// Divides a scene's emitters by how they get to a time. A chain of sub-emitters stays together.
  static std::vector<System> divide(Emitters& emitters);

  System(Emitters& emitters, std::vector<int> members);

  const std::vector<int>& members() const { return members_; }
  const std::vector<std::unique_ptr<Stepper>>& steppers() const { return steppers_; }
  /// As in Stepper.
  std::string_view needs_host_for() const;

  /// Takes the passes from `now` to `time`, and calls `between_passes` after all but the last. Returns whether the
  /// totals were kept.
  bool advance(kernels::Step now, kernels::Tick time, const PassOutput& output,
               const std::function<void()>& between_passes);
  /// One pass that ends an advance.
  void run_last(kernels::Step now, const kernels::Pass& pass, const PassOutput& output);
  /// Readies the device for a pass, which the caller then launches.
  void plan(kernels::Step now, const kernels::Pass& pass);

  void clear_pools();
  /// As in Stepper.
  void reset(kernels::Step step);

 private:
  void run(kernels::Step now, const kernels::Pass& pass, const PassOutput& output, bool is_last);

  Emitters& emitters_;
  std::vector<int> members_;
  const int* members_on_device_;
  std::vector<std::unique_ptr<Stepper>> steppers_;  // parents first
  /// Only rings with no sub-emitters can take a partial step in the pass of the whole ones.
  bool fuses_partial_step_ = true;
};

}  // namespace spindrift
