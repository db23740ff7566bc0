#pragma once

#include "host/program/program.h"
#include "host/simulation/stages.h"
#include "kernels/contacts/move.h"
#include "kernels/contacts/press.h"

namespace spindrift {

/// The particles of one emitter with contacts, in the order of their cells, and the launches that step them.
/// They only enqueue.
class Grains {
 public:
  Grains(kernels::Device& device, Stages& stages, const Contacts& contacts, const Layout& layout, size_t emitter,
         const kernels::Emitter& lowered, kernels::Homes homes);

  /// Leaves no grain, here or in the ring.
  void clear();
  /// After that, takes up those that a checkpoint of this step has put in the ring.
  void recall(kernels::Step step);
  /// The steps of the pass that has been planned.
  void take_steps(kernels::Step from, int steps);
  /// Brings the ring up to date.
  void publish();
  /// From now on the caller may change the ring between advances.
  void lend() { is_lent_ = true; }

  /// What each grain makes a step read and write, at least.
  size_t bytes_moved_for_grain() const;

 private:
  kernels::TaggedArray allocate_array();
  void empty_grid();
  void take_substep(kernels::Step step, int substep, const kernels::StepPlan* plan);
  void admit(kernels::Tick after, kernels::Tick until);

  kernels::Device& device_;
  Stages& stages_;
  const Timetable& births_;
  const kernels::Emitter& emitter_;
  kernels::Homes homes_;
  int substeps_;
  int64_t slots_;
  float radius_;
  kernels::ContactLaw law_;
  kernels::Grid grid_;

  Arena arena_;
  kernels::GrainArray moved_;
  kernels::GrainArray sorted_;
  kernels::TaggedArray kicks_;
  kernels::Tickets tickets_;
  bool is_published_ = true;
  bool is_lent_ = false;
};

}  // namespace spindrift
