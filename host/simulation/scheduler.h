#pragma once

#include "host/emission/fired_bursts.h"
#include "host/simulation/handles.h"
#include "host/simulation/system.h"

namespace spindrift {

/// Keeps a simulation's time, and takes its systems there.
class Scheduler {
 public:
  /// Gives the output for the frame's layout as it is. If a pool then grows, it is called again.
  using OutputSource = std::function<PassOutput()>;

  /// Handles move the scene's meshes, and bursts that are fired go into the layout's timetables.
  Scheduler(Emitters& emitters, Scene& scene, Layout& layout);

  kernels::Tick time() const { return kernels::end_of(step_) + shown_ticks_; }
  kernels::Step step() const { return step_; }
  /// The same time, as kernels have it.
  kernels::Moment moment() const;
  const std::vector<System>& systems() const { return systems_; }
  /// False after a jump that skipped some of what the emitter's totals count.
  bool has_totals(size_t emitter) const { return has_totals_[emitter]; }

  void advance_to(kernels::Tick time, const OutputSource& output = {});
  /// Repeats the last pass of an advance for its output alone.
  void show_again(PassOutput output);
  /// Readies the device to show the present time again, with launches of the caller's.
  void plan_replay();
  /// Goes to the step of a state that fits. `saved` has an entry for each emitter, in the scene's order. It then needs
  /// an advance before it is read.
  void resume(kernels::Step step, std::span<const SavedEmitter* const> saved, bool counts_shed_births);

  /// What keeps a step from being replayed as a graph, such as "contacts". Empty if nothing does.
  std::string_view needs_host_for() const;
  /// The launches of one whole step, which are the same at any time. The host's clock stays as it is.
  void enqueue_step(const PassOutput& output);
  /// Moves the host's clock for one such step.
  void count_step();
  /// Waits for the device's clock, and sets the host's by it.
  void read_clock();

  Handles& handles() { return handles_; }
  bool fire(size_t emitter, int64_t count) { return fired_.at(emitter).fire(time(), count); }
  bool has_fired() const;
  /// Whether the caller may have changed how the scene runs.
  bool is_steered() const;

  std::function<void()> between_passes;

 private:
  void require_reachable(kernels::Tick time) const;
  /// Readies the handles and the lists of events for an advance of this length from the last whole step.
  void begin_advance(kernels::Tick ticks);
  void clear_reports();
  /// Empties everything, and puts the clock before the first birth.
  void rewind();
  /// Sets the clocks of those states to `step`, and starts from them.
  void start_at(kernels::Step step, std::vector<kernels::EmitterState> states);

  Emitters& emitters_;
  kernels::Device& device_;
  const Layout& layout_;
  std::vector<System> systems_;
  Handles handles_;
  std::map<size_t, FiredBursts> fired_;  // by emitter
  std::vector<bool> has_totals_;
  kernels::Step step_ = 0;
  int32_t shown_ticks_ = 0;
};

}  // namespace spindrift
