#include "host/simulation/grains.h"

#include "host/program/contact_model.h"

namespace spindrift {

using kernels::kChunkSize;
using kernels::kTicksPerStep;
using kernels::Step;
using kernels::Tick;

Grains::Grains(kernels::Device& device, Stages& stages, const Contacts& contacts, const Layout& layout, size_t emitter,
               const kernels::Emitter& lowered, kernels::Homes homes)
    : device_(device),
      stages_(stages),
      births_(layout.timetables[emitter]),
      emitter_(lowered),
      homes_(homes),
      substeps_(layout.emitters[emitter].substeps),
      slots_(int64_t{lowered.ring} * kChunkSize),
      radius_(contacts.radius),
      law_(lower_contacts(contacts, 1 / (lowered.steps_per_second * substeps_))),
      grid_(grid_for(contacts, slots_)),
      arena_(device),
      moved_{allocate_array(), allocate_array()},
      sorted_{allocate_array(), allocate_array()},
      kicks_(allocate_array()),
      tickets_{arena_.allocate<uint32_t>(slots_), arena_.allocate<uint32_t>(slots_)} {
  grid_.starts = arena_.allocate<uint32_t>(grid_.entries + 1);
}

kernels::TaggedArray Grains::allocate_array() {
  const int64_t stride = kernels::TaggedArray::stride_for(slots_);
  auto* words = arena_.allocate<float>(4 * stride);
  device_.fill(words, 0, stride * sizeof(kernels::Tagged));  // lanes past the last grain are read too
  return {words, stride};
}

void Grains::clear() {
  device_.fill(homes_.ring, 0xFF, emitter_.ring * sizeof(kernels::Chunk));  // vacant slots
  empty_grid();
  is_published_ = true;
}

void Grains::empty_grid() {
  device_.fill(tickets_.entries, 0xFF, slots_ * sizeof(uint32_t));  // no tickets
  device_.fill(grid_.starts, 0, (grid_.entries + 1) * sizeof(uint32_t));
}

void Grains::recall(Step step) {
  device_.for_each(slots_, kernels::RecallGrains{homes_.ring, grid_, moved_, tickets_, static_cast<uint32_t>(step)});
}

void Grains::take_steps(Step from, int steps) {
  if (is_lent_ && is_published_ && steps > 0) {
    empty_grid();
    recall(from);
  }
  for (int row = 0; row < steps; ++row) {
    for (int substep = 0; substep < substeps_; ++substep)
      take_substep(from + row + 1, substep, emitter_.plans + (emitter_.animated ? row : 0));
    is_published_ = false;
  }
}

void Grains::take_substep(Step step, int substep, const kernels::StepPlan* plan) {
  const auto start = static_cast<int32_t>(kTicksPerStep * substep / substeps_);
  const auto end = static_cast<int32_t>(kTicksPerStep * (substep + 1) / substeps_);
  const kernels::Moment moment{step, static_cast<int32_t>(kTicksPerStep) - end, start};
  stages_.run("sort grains", [&] {
    device_.scan(grid_.starts, grid_.entries + 1);
    device_.for_each(slots_, kernels::SortGrains{moved_, tickets_, grid_.starts, sorted_});
  });
  stages_.run("contacts", [&] { device_.for_each(slots_, kernels::PressGrains{sorted_, grid_, law_, kicks_}); });
  stages_.run("move grains", [&] {
    admit(kernels::end_of(step - 1) + start, moment.tick());
    device_.fill(grid_.starts, 0, grid_.entries * sizeof(uint32_t));
    device_.for_each_chunk(
        static_cast<int>(slots_ / kernels::MoveGrains::kGrains),
        kernels::MoveGrains{homes_, plan, moment, radius_ / 1024, sorted_, kicks_, grid_, moved_, tickets_});
  });
}

void Grains::admit(Tick after, Tick until) {
  const int64_t first_id = births_.born_by(after);
  const int64_t end_id = births_.born_by(until);
  const int64_t own_chunks = end_id > first_id ? (end_id - 1) / kChunkSize - first_id / kChunkSize + 1 : 0;
  device_.for_each_chunk(emitter_.has_parent() ? emitter_.ring : static_cast<int>(own_chunks),
                         kernels::AdmitGrains{homes_, grid_, sorted_, kicks_, after, until, first_id, end_id});
}

void Grains::publish() {
  if (std::exchange(is_published_, true)) return;
  stages_.run("publish grains",
              [&] { device_.for_each(slots_, kernels::PublishGrains{moved_, tickets_, homes_.ring}); });
}

size_t Grains::bytes_moved_for_grain() const {
  // The sort reads and writes a grain, the search reads it, and the move does both. A kick and a ticket go both ways.
  constexpr size_t kGrain = 2 * sizeof(kernels::Tagged);
  return substeps_ * (5 * kGrain + 2 * sizeof(kernels::Tagged) + 4 * sizeof(uint32_t)) + kGrain;
}

}  // namespace spindrift
