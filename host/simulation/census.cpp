// A simulation's counts and its hash.

#include "kernels/storage/census.h"

#include "host/simulation/parts.h"

namespace spindrift {
namespace {

void add_to(std::optional<int64_t>& total, std::optional<int64_t> part) {
  total = total && part ? std::optional(*total + *part) : std::nullopt;
}

}  // namespace

Census Simulation::census() {
  const Emitters& emitters = parts_->emitters;
  kernels::Device& device = emitters.device;
  const auto counts = device.allocate<uint64_t>(emitters.size());
  device.fill(counts.get(), 0, emitters.size() * sizeof(uint64_t));
  for (size_t index = 0; index < emitters.size(); ++index) {
    const Pool& pool = emitters.pools[index];
    device.for_each(pool.chunks(), kernels::CountShown{pool.view().headers, counts.get() + index});
  }
  const std::vector<uint64_t> alive = device.read(counts.get(), emitters.size());
  const std::vector<kernels::EmitterState> states = device.read(emitters.states, emitters.size());

  Census census{{0, 0, 0, 0}, {}, emitters.landings.totals()};
  for (size_t index = 0; index < emitters.size(); ++index) {
    const EmitterLayout& emitter = emitters.layout.emitters[index];
    const kernels::EmitterState& state = states[index];
    const auto known = [&](bool is_counted, uint64_t total) {
      return is_counted && !parts_->scheduler.has_totals(index) ? std::nullopt
                                                                : std::optional(static_cast<int64_t>(total));
    };
    const Census::Count count{
        static_cast<int64_t>(alive[index]),
        known(emitter.counts_births(),
              emitter.counts_births() ? state.totals.born + state.previewed : state.born_by_shown),
        known(!emitters.layout.cannot_overflow, state.totals.escaped),
        known(!emitter.children.empty(), state.totals.events_past_limit)};
    census.emitters.push_back(count);
    census.total.alive += count.alive;
    add_to(census.total.born, count.born);
    add_to(census.total.dropped, count.dropped);
    add_to(census.total.events_past_limit, count.events_past_limit);
  }
  return census;
}

uint64_t Simulation::hash() {
  const double seconds = time_after(0);
  const Emitters& emitters = parts_->emitters;
  uint64_t hash = 0;
  emitters.stages.run("hash", [&] {
    for (size_t index = 0; index < emitters.size(); ++index) {
      const Pool& pool = emitters.pools[index];
      const int end_column =
          pool.view().first_attribute() + emitters.layout.emitters[index].format.attributes.public_columns();
      hash += emitters.device.sum(pool.slots(), kernels::HashParticles{pool.view(), emitters.lowered[index].key,
                                                                       parts_->scheduler.step(), end_column});
    }
  });
  return hash + emitters.landings.hash() + parts_->meshes.hash(seconds);
}

}  // namespace spindrift
