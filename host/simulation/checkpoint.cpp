#include "host/simulation/checkpoint.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "host/scene/fingerprint.h"
#include "host/scene/tracks.h"

namespace spindrift {

using kernels::end_of;

Checkpoint::Checkpoint(Emitters& emitters, Scheduler& scheduler, std::span<const GeometryDigest> geometry)
    : emitters_(emitters),
      scheduler_(scheduler),
      layout_(emitters.layout),
      geometry_(geometry),
      by_name_(emitters.size()) {
  std::iota(by_name_.begin(), by_name_.end(), 0);
  std::ranges::sort(by_name_, {}, [&](size_t emitter) { return emitters.scene.emitters[emitter].name; });
}

uint64_t Checkpoint::fingerprint() const { return hash_text(0, describe_motion(emitters_.scene)); }

const GeometryDigest* Checkpoint::changed_geometry(const SavedState& state) const {
  if (state.geometry.size() != geometry_.size()) return nullptr;
  const auto changed = std::ranges::mismatch(geometry_, state.geometry, {}, &GeometryDigest::hash).in1;
  return changed != geometry_.end() ? &*changed : nullptr;
}

SavedState Checkpoint::gather() const {
  if (scheduler_.has_fired()) {
    throw InputError(
        "a checkpoint cannot hold bursts that were fired; take it before the first, or list them in the scene");
  }
  SavedState state{fingerprint(), scheduler_.step(), {}, emitters_.landings.save()};
  const auto states = emitters_.device.read(emitters_.states, emitters_.size());
  for (const size_t index : by_name_) {
    SavedEmitter& saved = state.emitters.emplace_back();
    const kernels::Totals& totals = states[index].totals;
    if (scheduler_.has_totals(index))
      saved.totals = {layout_.emitters[index].counts_births() ? totals.born : 0, totals.escaped,
                      totals.events_past_limit};
    emitters_.pools[index].save(state.step, saved);
    std::erase_if(saved.attributes, [](const auto& entry) { return entry.second.empty(); });
  }
  for (const GeometryDigest& digest : geometry_) state.geometry.push_back(digest.hash);
  return state;
}

bool Checkpoint::fits(const SavedState& state) const {
  if (state.step < 0 || state.step > kernels::kMaxSteps || state.emitters.size() != by_name_.size()) return false;
  if (!state.geometry.empty() && state.geometry.size() != geometry_.size()) return false;
  for (size_t entry = 0; entry < by_name_.size(); ++entry) {
    if (!fits(state.emitters[entry], by_name_[entry], state.step)) return false;
  }
  return emitters_.landings.fits(state.landings);
}

bool Checkpoint::fits(const SavedEmitter& saved, size_t index, kernels::Step step) const {
  const EmitterLayout& emitter = layout_.emitters[index];
  const SavedEmitter::Totals totals = saved.totals.value_or(SavedEmitter::Totals{});
  if (std::max({totals.born, totals.dropped, totals.events_past_limit}) > Timetable::kEndless) return false;
  if (emitter.format.is_dense && !emitter.grows &&
      emitter.format.chunks_for(static_cast<double>(saved.particles.size())) > emitter.chunks)
    return false;
  for (const auto& [name, words] : saved.attributes) {
    const std::vector<Attribute>& own = emitter.format.attributes.all();
    const auto found = std::ranges::find(own, name, &Attribute::name);
    if (found == own.end() || words.size() != found->defaults.size() * saved.particles.size()) return false;
  }

  const Timetable& births = layout_.timetables[emitter.root];
  const int64_t ancestors = births.born_by(end_of(step));
  int64_t last_id = -1;
  return std::ranges::all_of(saved.particles, [&](const SavedParticle& particle) {
    if (particle.id <= std::exchange(last_id, particle.id)) return false;
    if (particle.birth <= end_of(step - emitter.life_steps) || particle.birth > end_of(step)) return false;
    // An id that is too old for its birth would outlive the range of ranks.
    const int64_t ancestor = particle.id / emitter.descendants;
    return ancestor < ancestors &&
           ancestor >= births.born_by(particle.birth - end_of(emitter.ancestry_steps - emitter.life_steps) - 1);
  });
}

std::optional<std::string> Checkpoint::fault_in(const SavedState& state) const {
  const bool has_same_keys = state.fingerprint == fingerprint();
  if (const GeometryDigest* changed = changed_geometry(state)) {
    // The fingerprint counts some meshes' triangles, so new geometry alone can change it too.
    return fmt::format("{}the geometry of {} has changed since it was saved; put the mesh back, or simulate again",
                       has_same_keys ? "" : "it is from another scene, or ", changed->name);
  }
  if (!has_same_keys) {
    return "it is from another scene; all but the looks and the view must be as they were, with the same --set and "
           "--count";
  }
  if (!fits(state)) return "it has been altered, and holds what this scene cannot";
  return std::nullopt;
}

void Checkpoint::restore(const SavedState& state) {
  std::vector<const SavedEmitter*> saved(by_name_.size());
  for (size_t entry = 0; entry < by_name_.size(); ++entry) saved[by_name_[entry]] = &state.emitters[entry];
  scheduler_.resume(state.step, saved, state.counts_shed_births);
  emitters_.landings.restore(state.landings);
}

}  // namespace spindrift
