#pragma once

#include "host/simulation/fired_bursts.h"
#include "host/simulation/grains.h"
#include "host/simulation/handles.h"
#include "host/simulation/reporter.h"
#include "host/simulation/shedder.h"
#include "kernels/particles/advance.h"
#include "kernels/particles/plan.h"
#include "kernels/particles/records.h"
#include "kernels/particles/rows.h"

namespace spindrift {

/// A scene's particles on a device, and the order of the launches that move them.
class Particles {
 public:
  static constexpr kernels::Step kMaxSteps = kernels::Step{1} << 36;

  using CommonKernel = kernels::AdvanceAlone<kernels::Features::common, kernels::WriteRecords>;
  /// May launch a kernel like this one, with an output of its own, over that many chunks. Returns whether it did.
  using CommonLaunch = std::function<bool(int, const CommonKernel&)>;

  /// Handles move the scene's meshes, and bursts that are fired go into the layout's timetables.
  Particles(kernels::Device& device, Stages& stages, Scene& scene, Layout& layout);

  /// Goes to `time`, and writes draw records if `batches` has any memory.
  void advance_to(kernels::Tick time, kernels::Batches batches = {}, const CommonLaunch& launch_common = {});

  /// What keeps a step from being replayed, such as "contacts", if anything does.
  std::optional<std::string_view> needs_host_for() const;
  /// The launches of one whole step, which are the same at any time. The host's clock stays as it is.
  void enqueue_step(kernels::Batches batches);
  /// Moves the host's clock for one such step.
  void count_step();
  /// Waits for the device's clock, and sets the host's by it.
  void read_clock();

  ParticleView view(size_t emitter);
  const int64_t* count_alive(size_t emitter);
  const Reporter& reporter(size_t emitter) const { return reporters_.at(emitter); }
  Handles& handles() { return handles_; }
  bool fire(size_t emitter, int64_t count);
  bool has_fired() const;
  /// Whether the caller may have changed how the scene runs.
  bool is_steered() const { return is_viewed_ || !scene_.handles.empty() || !fired_.empty(); }

  kernels::Tick time() const { return kernels::end_of(step_) + shown_ticks_; }
  kernels::Step step() const { return step_; }

  /// Meshes share its trees, and read its landings.
  Program& program() { return program_; }

  Census census();
  uint64_t hash();
  size_t bytes_moved_by_frame();
  /// Hands over the particles at the present time, in pieces that are each of one emitter.
  void read(const std::function<void(std::span<const ParticleState>)>& take);

  std::function<void()> between_passes;

 private:
  friend class Checkpoint;

  void require_reachable(kernels::Tick time) const;
  /// Readies the handles and the lists of events for an advance of this length from the last whole step.
  void begin_advance(kernels::Tick ticks);
  void clear_chunks();
  /// Empties the rings, and puts the clock before the first birth.
  void rewind();
  void plan(const kernels::Pass& pass);
  void run(const kernels::Pass& pass, kernels::Batches batches, const CommonLaunch& launch_common = {});
  void step_wave(const Wave& wave, kernels::Batches batches, const CommonLaunch& launch_common);
  template <class Output>
  kernels::Rings<Output> rings_with(Output output) const;
  template <kernels::Features Uses, class Output>
  kernels::AdvanceAlone<Uses, Output> kernel_alone(const Wave& wave, Output output) const;
  template <kernels::Features Uses, class Output>
  void launch(const Wave& wave, Output output);
  kernels::CommonPlan read_common_plan(const kernels::Emitter& emitter);
  void forget_preview();
  std::vector<int> emitters_read_whole() const;
  void write_rows(int emitter, int newest_place, int first, int count, kernels::RowBatch* to);

  kernels::Device& device_;
  Stages& stages_;
  const Scene& scene_;
  const Layout& layout_;
  Program program_;
  kernels::Buffer<kernels::Chunk> chunks_;
  kernels::Buffer<kernels::ChunkHeader> headers_;
  kernels::Buffer<kernels::Progress> progresses_;
  kernels::Buffer<int64_t> alive_counts_;
  Handles handles_;

  // By emitter.
  std::map<int, kernels::CommonPlan> common_plans_;
  std::map<int, Grains> grains_;
  std::map<int, Shedder> shedders_;
  std::map<size_t, Reporter> reporters_;
  std::map<size_t, FiredBursts> fired_;

  kernels::Step step_ = 0;
  int32_t shown_ticks_ = 0;
  bool has_all_history_ = true;
  bool is_viewed_ = false;
};

}  // namespace spindrift
