#include "host/steppers/grains/stepper.h"

#include <fmt/format.h>

#include <algorithm>

#include "host/steppers/emitters.h"
#include "host/steppers/grains/contact_model.h"
#include "kernels/collisions/bounce.h"
#include "kernels/steppers/grains/move.h"

namespace spindrift {
namespace {

using kernels::kChunkSize;
using kernels::kTicksPerStep;
using kernels::Step;
using kernels::Tick;

/// The grains of one emitter in the order of their cells, with a place for each slot of its pool.
struct CellOrder {
  CellOrder(kernels::Device& device, const Contacts& contacts, int64_t size)
      : slots(size),
        arena(device),
        moved{allocate_array(device), allocate_array(device)},
        sorted{allocate_array(device), allocate_array(device)},
        kicks(allocate_array(device)),
        keys{arena.allocate<uint32_t>(slots), arena.allocate<uint32_t>(slots)},
        free_slots(arena.allocate<uint32_t>(slots)),
        free_count(arena.allocate<int>(1)),
        grid(grid_for(contacts, slots)) {
    grid.starts = arena.allocate<uint32_t>(grid.entries + 1);
  }

  static size_t bytes_for(const Contacts& contacts, int64_t slots) {
    return 5 * kernels::TaggedArray::stride_for(slots) * sizeof(kernels::Tagged) +
           (3 * slots + grid_for(contacts, slots).entries) * sizeof(uint32_t);
  }

  kernels::TaggedArray allocate_array(kernels::Device& device) {
    const int64_t stride = kernels::TaggedArray::stride_for(slots);
    auto* words = arena.allocate<float>(4 * stride);
    device.fill(words, 0, stride * sizeof(kernels::Tagged));  // lanes past the last grain are read too
    return {words, stride};
  }

  int64_t slots;
  Arena arena;
  kernels::CellArrays moved;
  kernels::CellArrays sorted;
  kernels::TaggedArray kicks;
  kernels::CellKeys keys;
  uint32_t* free_slots;
  int* free_count;
  kernels::Grid grid;
};

class GrainStepper final : public Stepper {
 public:
  GrainStepper(Emitters& emitters, size_t index)
      : emitters_(emitters),
        device_(emitters.device),
        index_(static_cast<int>(index)),
        layout_(emitters.layout.emitters[index]),
        contacts_(emitters.scene.emitters[index].contacts.value()),
        law_(lower_contacts(contacts_, 1 / (emitters.scene.simulation.steps_per_second * layout_.substeps))),
        nudge_period_(layout_.parent >= 0 ? Timetable::kEndless
                                          : static_cast<uint64_t>(emitters.layout.ring_chunks(index)) * kChunkSize) {
    fit_pool();
  }

  void reset(Step step) override {
    fit_pool();
    device_.fill(cells_->keys.keys, 0xFF, cells_->slots * sizeof(uint32_t));  // kNone
    device_.fill(cells_->grid.starts, 0, (cells_->grid.entries + 1) * sizeof(uint32_t));
    device_.fill(cells_->free_count, 0, sizeof(int));
    device_.for_each(cells_->slots, kernels::RecallGrains{grain_slots(), cells_->grid, cells_->moved, cells_->keys,
                                                          static_cast<uint32_t>(step)});
    is_published_ = true;
  }

  void advance(const PassRange& pass, const PassOutput& /*output*/) override {
    if (pass.steps > 0) {
      emitters_.reserve_births({&index_, 1}, pass);
      if (cells_->slots != pool().slots() || (emitters_.is_viewed[index_] && is_published_)) {
        publish();
        reset(pass.from);
      }
      emitters_.begin_events(index_);
      is_published_ = false;
    }
    for (int row = 0; row < pass.steps; ++row) {
      for (int substep = 0; substep < layout_.substeps; ++substep) take_substep(pass, row, substep);
    }
    if (pass.is_last) publish();
  }

  /// It bounds the wait for a Ctrl-C.
  int longest_pass(Step /*from*/, int steps) const override {
    constexpr int64_t kGrainSubstepsInPass = 16'000'000;
    return static_cast<int>(std::clamp<int64_t>(kGrainSubstepsInPass / (layout_.substeps * cells_->slots), 1, steps));
  }

  std::string_view needs_host_for() const override { return "contacts"; }

  size_t bytes_moved_for_particle(size_t emitter) const override {
    // The sort reads and writes a grain, the search reads it, and the move does both. A kick, a key and a rank go both
    // ways.
    constexpr size_t kGrain = 2 * sizeof(kernels::Tagged);
    const size_t in_substep = 5 * kGrain + 2 * sizeof(kernels::Tagged) + 4 * sizeof(uint32_t);
    return std::cmp_equal(emitter, index_) ? layout_.substeps * in_substep + kGrain : 0;
  }

 private:
  const Pool& pool() const { return emitters_.pools[index_]; }
  kernels::GrainSlots grain_slots() const {
    return {emitters_.on_device + index_, emitters_.states + index_, cells_->free_slots, cells_->free_count};
  }

  void fit_pool() {
    if (cells_ && cells_->slots == pool().slots()) return;
    cells_ = std::make_unique<CellOrder>(device_, contacts_, pool().slots());
  }

  void take_substep(const PassRange& pass, int row, int substep) {
    const CellOrder& cells = *cells_;
    const Step step = pass.from + row + 1;
    const auto start = static_cast<int32_t>(kTicksPerStep * substep / layout_.substeps);
    const auto end = static_cast<int32_t>(kTicksPerStep * (substep + 1) / layout_.substeps);
    const kernels::Moment moment{step, static_cast<int32_t>(kTicksPerStep) - end, start};

    emitters_.reserve_events(index_, pass, emitters_.most_particles(index_), kernels::kMaxImpacts);
    emitters_.stages.run("sort grains", [&] {
      device_.scan(cells.grid.starts, cells.grid.entries + 1);
      device_.for_each(cells.slots, kernels::SortIntoCells{cells.moved, cells.keys, cells.grid.starts, cells.sorted});
    });
    emitters_.stages.run("contacts", [&] {
      device_.for_each(cells.slots, kernels::SumContactForces{cells.sorted, cells.grid, law_, cells.kicks});
    });
    emitters_.stages.run("move grains", [&] {
      admit(kernels::end_of(step - 1) + start, moment.tick());
      device_.fill(cells.grid.starts, 0, cells.grid.entries * sizeof(uint32_t));
      const auto launch = [&]<class Move>() {
        device_.for_each_chunk(static_cast<int>(cells.slots / Move::kGrains),
                               Move{grain_slots(), row, moment, contacts_.radius / 1024, nudge_period_, cells.sorted,
                                    cells.kicks, cells.grid, cells.moved, cells.keys});
      };
      emitters_.environments.of(index_).features.meshes ? launch.operator()<kernels::MoveGrains<true>>()
                                                        : launch.operator()<kernels::MoveGrains<false>>();
    });
  }

  void admit(Tick after, Tick until) {
    const Timetable& births = emitters_.layout.timetables[index_];
    const int64_t first_id = births.born_by(after);
    const int64_t end_id = births.born_by(until);
    const int64_t most =
        layout_.parent >= 0 ? std::min(emitters_.most_children(index_), cells_->slots) : end_id - first_id;
    device_.for_each_chunk(static_cast<int>((most + kChunkSize - 1) / kChunkSize),
                           kernels::AdmitGrains{grain_slots(), cells_->grid, cells_->sorted, cells_->kicks, after,
                                                until, first_id, end_id});
  }

  void publish() {
    if (std::exchange(is_published_, true)) return;
    emitters_.stages.run("publish grains", [&] {
      device_.for_each(cells_->slots,
                       kernels::PublishGrains{cells_->moved, cells_->keys, pool().view(), emitters_.states + index_});
    });
  }

  Emitters& emitters_;
  kernels::Device& device_;
  int index_;
  const EmitterLayout& layout_;
  const Contacts& contacts_;
  kernels::ContactLaw law_;
  uint64_t nudge_period_;
  std::unique_ptr<CellOrder> cells_;
  bool is_published_ = true;
};

int substeps_of(const Scene& scene, size_t emitter) {
  constexpr double kMaxSubsteps = 4096;
  const double substeps = substeps_for(*scene.emitters[emitter].contacts, scene.simulation.steps_per_second);
  if (substeps <= kMaxSubsteps) return static_cast<int>(substeps);
  throw key_error(scene, emitter_key(emitter) / "contacts",
                  fmt::format("needs {:g} substeps in each step, and the limit is {:g}; lower the stiffness, damping "
                              "and shear, or raise simulation.steps_per_second",
                              substeps, kMaxSubsteps));
}

}  // namespace

const StepperKind& grain_stepper_kind() {
  static constexpr StepperKind kKind{
      .takes = [](const Emitter& emitter) { return emitter.contacts.has_value(); },
      .most_particles = 1'000'000'000,
      .substeps = &substeps_of,
      .radius = [](const Emitter& emitter) { return emitter.contacts->radius; },
      .attributes = [](const Emitter& /*emitter*/) { return std::vector<Attribute>(); },
      .bytes = [](const Emitter& emitter, int64_t slots) { return CellOrder::bytes_for(*emitter.contacts, slots); },
      .make = [](Emitters& emitters, size_t emitter) -> std::unique_ptr<Stepper> {
        return std::make_unique<GrainStepper>(emitters, emitter);
      }};
  return kKind;
}

}  // namespace spindrift
