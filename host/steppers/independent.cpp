#include "host/steppers/independent.h"

#include <algorithm>

#include "host/scene/mesh_links.h"
#include "host/steppers/fused_pass.h"

namespace spindrift {
namespace {

using kernels::ChunkRef;
using kernels::DenseSchedule;
using kernels::Features;
using kernels::kChunkSize;
using kernels::RingSchedule;
using kernels::WriteRecords;

struct Variant;

/// Emitters that share a launch.
struct Launch {
  const Variant* variant;
  std::vector<int> members;
  kernels::Buffer<ChunkRef> list{};  // of their chunks, if they are more than one
  int chunks = 0;
};

/// Some of a launch's chunks.
struct Slice {
  Emitters& emitters;
  const Launch& launch;
  int first;
  int chunks;
  const PassOutput& output;

  /// The records of a pool that has grown would not fit their batches.
  WriteRecords records() const {
    return emitters.has_grown() ? WriteRecords{} : WriteRecords{output.batches, output.ranks};
  }
};

template <class Schedule, class Uses, class Output>
kernels::AdvanceAlone<Schedule, Uses, Output> kernel_alone(const Slice& slice, const Output& output) {
  const int index = slice.launch.members.front();
  const Emitters& emitters = slice.emitters;
  return {emitters.states + index, output, emitters.lowered[index], *emitters.environments.of(index).plan, slice.first};
}

template <class Schedule, class Uses>
void launch_alone(const Slice& slice) {
  slice.emitters.device.for_each_chunk(slice.chunks, kernel_alone<Schedule, Uses>(slice, slice.records()));
}

void launch_common(const Slice& slice) {
  kernels::Device& device = slice.emitters.device;
  if (!slice.records().wanted())
    return device.for_each_chunk(slice.chunks,
                                 kernel_alone<RingSchedule, kernels::Common>(slice, kernels::WriteNothing{}));
  const auto kernel = kernel_alone<RingSchedule, kernels::Common>(slice, slice.records());
  const auto& launch_fused = slice.output.launch_fused;
  if (!launch_fused || !launch_fused({slice.launch.members.front(), slice.chunks, kernel, slice.output.ends_advance}))
    device.for_each_chunk(slice.chunks, kernel);
}

template <class Schedule, class Uses, class Output>
void launch_together(const Slice& slice) {
  const Launch& launch = slice.launch;
  slice.emitters.device.for_each_chunk(slice.chunks,
                                       kernels::Advance<Schedule, Uses, Output>{slice.emitters.on_device,
                                                                                slice.emitters.states,
                                                                                launch.list.get(),
                                                                                {launch.members.front(), slice.first},
                                                                                Output{slice.records()}});
}

struct Variant {
  bool is_dense;
  Features features;
  void (*launch)(const Slice&);

  bool is_alone() const { return !features.any_forces; }
};

template <class Schedule, class Uses>
constexpr Variant kAlone{Schedule::kIsDense, Uses::kHas, &launch_alone<Schedule, Uses>};
template <class Schedule, class Uses, class Output>
constexpr Variant kTogether{Schedule::kIsDense, Uses::kHas, &launch_together<Schedule, Uses, Output>};

/// From the leanest. The files kernels/steppers/advance_*.cpp compile them.
constexpr std::array kVariants{Variant{false, kernels::Common::kHas, &launch_common},
                               kAlone<RingSchedule, kernels::CommonWithColliders>,
                               kAlone<RingSchedule, kernels::CommonWithEvents>,
                               kTogether<RingSchedule, kernels::AnyForces, WriteRecords>,
                               kTogether<RingSchedule, kernels::Everything, kernels::WriteRecordsOrRows>,
                               kAlone<DenseSchedule, kernels::CommonWithEvents>,
                               kAlone<DenseSchedule, kernels::CommonWithBoth>,
                               kTogether<DenseSchedule, kernels::Everything, kernels::WriteRecordsOrRows>};

class IndependentStepper final : public Stepper {
 public:
  IndependentStepper(Emitters& emitters, std::vector<int> members) : emitters_(emitters), members_(std::move(members)) {
    group_launches();
  }

  void advance(const PassRange& pass, const PassOutput& output) override {
    // Another stepper has taken the whole steps, so those passes have nothing to do but show the last.
    const bool is_only_shown = emitters_.layout.emitters[members_.front()].stepper != nullptr && pass.shown_ticks == 0;
    if (is_only_shown && !pass.is_last) return;
    const bool has_events = !is_only_shown && !pass.is_replay && (pass.steps > 0 || pass.shown_ticks > 0);
    if (has_events) emitters_.reserve_births(members_, pass);
    if (count_chunks() != chunks_) group_launches();
    emitters_.stages.run("step", [&] {
      for (const Launch& launch : launches_) run(launch, pass, output, has_events);
    });
  }

  /// Capacity is reserved for a pass's births as if none died early, so this limits the births in a pass.
  int longest_pass(kernels::Step from, int steps) const override {
    for (const int index : members_) {
      if (!emitters_.layout.emitters[index].grows) continue;
      const Timetable& births = emitters_.layout.timetables[index];
      const int64_t most =
          births.born_by(kernels::end_of(from)) + std::max<int64_t>(emitters_.pools[index].slots() / 8, 2048);
      while (steps > 1 && births.born_by(kernels::end_of(from + steps)) > most) steps = steps * 3 / 4;
    }
    return steps;
  }

  std::string_view needs_host_for() const override {
    const auto grows = [&](int index) {
      return emitters_.layout.emitters[index].grows || emitters_.layout.emitters[index].queue_grows;
    };
    return std::ranges::any_of(members_, grows) ? "memory that grows" : "";
  }

 private:
  int64_t count_chunks() const {
    int64_t chunks = 0;
    for (const int index : members_) chunks += emitters_.pools[index].chunks();
    return chunks;
  }

  Features features_of(int index) const {
    // A launch of its own is worth it for an emitter that is large, or nearly alone.
    constexpr int kManyChunks = 100000 / kChunkSize;
    const Emitter& source = emitters_.scene.emitters[index];
    const EmitterLayout& layout = emitters_.layout.emitters[index];
    const auto* shape = std::get_if<MeshShape>(&source.shape.kind);
    Features needed = emitters_.environments.of(index).features;
    needed.any_forces |= emitters_.pools[index].chunks() < kManyChunks && emitters_.size() > 2;
    needed.events = emitters_.lowered[index].stops_at_death || !layout.format.attributes.all().empty();
    needed.meshes |= is_painted(source) || layout.is_shed || (shape != nullptr && is_cloud(*shape));
    return needed;
  }

  /// The most collisions that one particle can add to a queue that grows.
  int64_t hits_queued(int index, int steps) const {
    int64_t most = 0;
    for (const int child : emitters_.layout.emitters[index].children) {
      if (emitters_.layout.emitters[child].queue_grows &&
          emitters_.scene.emitters[child].parent->on == Trigger::collision)
        most = std::max(most, emitters_.layout.events_from_each(child, steps));
    }
    return most;
  }

  /// A queue sized for every particle's worst case would be huge, so such an emitter is launched in slices, and the
  /// queue is checked between them.
  bool is_sliced(int index) const { return hits_queued(index, kernels::kMaxPassSteps) > 1; }

  void group_launches() {
    launches_.clear();
    for (const int index : members_) {
      const Features needed = features_of(index);
      const Variant* variant = &*std::ranges::find_if(kVariants, [&](const Variant& candidate) {
        return candidate.is_dense == emitters_.pools[index].view().is_dense() && candidate.features.covers(needed);
      });
      auto shared = std::ranges::find_if(launches_, [&](const Launch& launch) {
        return launch.variant == variant && !variant->is_alone() && !is_sliced(index) &&
               !is_sliced(launch.members.front());
      });
      if (shared == launches_.end()) shared = launches_.insert(shared, {variant, {}});
      shared->members.push_back(index);
      shared->chunks += emitters_.pools[index].chunks();
    }
    for (Launch& launch : launches_) {
      if (launch.members.size() == 1) continue;
      std::vector<ChunkRef> list;
      for (const int index : launch.members) {
        for (int chunk = 0; chunk < emitters_.pools[index].chunks(); ++chunk) list.push_back({index, chunk});
      }
      launch.list = emitters_.device.allocate<ChunkRef>(list.size());
      emitters_.device.upload(launch.list.get(), list.data(), std::span(list).size_bytes());
    }
    chunks_ = count_chunks();
  }

  void run(const Launch& launch, const PassRange& pass, const PassOutput& output, bool has_events) {
    constexpr int64_t kLeastSlice = 32768;  // in events
    constexpr int64_t kAnyImpacts = std::numeric_limits<int>::max();
    const int64_t hits = has_events ? hits_queued(launch.members.front(), std::max(pass.steps, 1)) : 0;
    const int64_t budget = std::max(int64_t{launch.chunks} * kChunkSize, kLeastSlice);
    const auto slice = static_cast<int>(hits > 1 ? budget / (hits * kChunkSize) + 1 : launch.chunks);
    for (int first = 0; first < launch.chunks; first += slice) {
      const int chunks = std::min(slice, launch.chunks - first);
      for (const int index : launch.members) {
        if (!has_events) break;
        if (first == 0) emitters_.begin_events(index);
        emitters_.reserve_events(index, pass, std::min(emitters_.most_particles(index), int64_t{chunks} * kChunkSize),
                                 kAnyImpacts);
      }
      launch.variant->launch({emitters_, launch, first, chunks, output});
    }
  }

  Emitters& emitters_;
  std::vector<int> members_;
  std::vector<Launch> launches_;
  int64_t chunks_ = 0;  // when those were grouped
};

}  // namespace

std::unique_ptr<Stepper> make_independent_stepper(Emitters& emitters, std::vector<int> members) {
  return std::make_unique<IndependentStepper>(emitters, std::move(members));
}

void write_rows(Emitters& emitters, int emitter, int first_chunk, int chunks, const kernels::RowBatches& rows) {
  const auto launch = [&]<class Schedule>() {
    emitters.device.for_each_chunk(
        chunks, kernels::Advance<Schedule, kernels::Everything, kernels::WriteRecordsOrRows>{
                    emitters.on_device, emitters.states, nullptr, {emitter, first_chunk}, {{}, rows}});
  };
  emitters.pools[emitter].view().is_dense() ? launch.operator()<DenseSchedule>() : launch.operator()<RingSchedule>();
}

}  // namespace spindrift
