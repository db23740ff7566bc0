#include "host/simulation/checkpoint.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "host/program/lower.h"
#include "host/scene/fingerprint.h"

namespace spindrift {
namespace {

using kernels::end_of;
using kernels::kChunkSize;
using kernels::Tick;

/// Chunks that cross to or from the device at once: 32 MB.
constexpr int64_t kMostChunksInRun = 4096;

/// The entries of a log that belong to some chunks of the parent's ring.
std::span<Tick> entries_of(const kernels::EventLog& log, int first_place, size_t chunks) {
  const size_t in_chunk = static_cast<size_t>(kChunkSize) * log.max_events;
  return {log.times + first_place * in_chunk, chunks * in_chunk};
}

}  // namespace

Checkpoint::Checkpoint(Particles& particles, std::span<const GeometryDigest> geometry)
    : particles_(particles),
      device_(particles.device_),
      layout_(particles.layout_),
      geometry_(geometry),
      by_name_(layout_.emitters.size()) {
  std::iota(by_name_.begin(), by_name_.end(), 0);
  std::ranges::sort(by_name_, {}, [&](size_t emitter) { return particles.scene_.emitters[emitter].name; });
}

uint64_t Checkpoint::fingerprint() const { return hash_text(0, describe_motion(particles_.scene_)); }

const GeometryDigest* Checkpoint::changed_geometry(const SavedState& state) const {
  if (state.geometry.size() != geometry_.size()) return nullptr;
  const auto changed = std::ranges::mismatch(geometry_, state.geometry, {}, &GeometryDigest::hash).in1;
  return changed != geometry_.end() ? &*changed : nullptr;
}

std::vector<kernels::EventLog> Checkpoint::collision_logs(size_t emitter) const {
  std::vector<kernels::EventLog> logs;
  for (size_t child = 0; child < layout_.emitters.size(); ++child) {
    const kernels::EventLog& log = particles_.program_.emitters[child].source;
    const bool is_own = layout_.emitters[child].parent == static_cast<int>(emitter);
    if (is_own && log.trigger == kernels::EventLog::Trigger::collision) logs.push_back(log);
  }
  return logs;
}

std::vector<Checkpoint::Run> Checkpoint::runs_of(size_t emitter, int64_t first_number, int64_t last_number) const {
  const int64_t ring = layout_.emitters[emitter].ring;
  std::vector<Run> runs;
  for (int64_t number = first_number; number <= last_number; number += runs.back().chunks) {
    const int64_t chunks = std::min({last_number + 1 - number, ring - number % ring, kMostChunksInRun});
    runs.push_back({emitter, number, static_cast<int>(number % ring), static_cast<int>(chunks)});
  }
  return runs;
}

SavedState Checkpoint::gather() const {
  if (particles_.has_fired()) {
    throw InputError(
        "a checkpoint cannot hold bursts that were fired; take it before the first, or list them in the scene");
  }
  SavedState state{fingerprint(), particles_.step_, particles_.has_all_history_, {}, {}};
  const auto progresses = device_.read(particles_.progresses_.get(), by_name_.size());
  for (const size_t emitter : by_name_) {
    const kernels::Progress& progress = progresses[emitter];
    SavedEmitter& saved = state.emitters.emplace_back();
    if (state.has_totals) saved.totals = {progress.children_born, progress.escaped, progress.events_past_limit};
    const int64_t oldest = std::max<int64_t>(progress.newest_chunk + 1 - layout_.emitters[emitter].ring, 0);
    for (const Run& run : runs_of(emitter, oldest, progress.newest_chunk)) gather_run(run, saved.particles);
    saved.particles.shrink_to_fit();
  }
  for (const auto& [mesh, counts] : particles_.program_.landings)
    state.landings.push_back(device_.read(counts.data(), counts.size()));
  for (const GeometryDigest& digest : geometry_) state.geometry.push_back(digest.hash);
  return state;
}

void Checkpoint::gather_run(const Run& run, std::vector<SavedParticle>& saved) const {
  const int first_chunk = layout_.emitters[run.emitter].first_chunk + run.first_place;
  const auto headers = device_.read(particles_.headers_.get() + first_chunk, run.chunks);
  const auto chunks = device_.read(particles_.chunks_.get() + first_chunk, run.chunks);
  const size_t first = saved.size();
  for (int index = 0; index < run.chunks; ++index) {
    const kernels::Chunk& chunk = chunks[index];
    const kernels::ChunkHeader& header = headers[index];
    for (int slot = 0; slot < header.used; ++slot) {
      const kernels::Particle particle = chunk.particle_at(slot);
      if (is_vacant(particle)) continue;
      const kernels::Life life = header.life_at(chunk, slot);
      saved.push_back({header.number * kChunkSize + life.index(), life.birth(particles_.step_), particle.position,
                       particle.velocity, 0});
    }
  }
  for (const kernels::EventLog& log : collision_logs(run.emitter)) {
    const std::span<Tick> entries = entries_of(log, run.first_place, run.chunks);
    const std::vector<Tick> times = device_.read(entries.data(), entries.size());
    for (SavedParticle& particle : std::span(saved).subspan(first)) {
      const auto own = std::span(times).subspan((particle.id - run.first_id()) * log.max_events, log.max_events);
      const uint32_t used = std::ranges::count_if(own, [&](Tick time) { return time >= particle.birth; });
      particle.collisions = std::max(particle.collisions, used);
    }
  }
}

bool Checkpoint::fits(const SavedState& state) const {
  if (state.step < 0 || state.step > Particles::kMaxSteps || state.emitters.size() != by_name_.size()) return false;
  if (!state.geometry.empty() && state.geometry.size() != geometry_.size()) return false;
  const auto are_as_many = [](const auto& saved, const auto& own) { return saved.size() == own.second.size(); };
  if (!std::ranges::equal(state.landings, particles_.program_.landings, are_as_many)) return false;
  uint64_t flakes_left = Timetable::kEndless;
  for (const std::vector<uint64_t>& counts : state.landings) {
    for (const uint64_t count : counts) {
      if (count > flakes_left) return false;
      flakes_left -= count;
    }
  }
  for (size_t entry = 0; entry < by_name_.size(); ++entry) {
    const SavedEmitter::Totals& totals = state.emitters[entry].totals;
    if (std::max({totals.children_born, totals.dropped, totals.events_past_limit}) > Timetable::kEndless) return false;
    const EmitterLayout& emitter = layout_.emitters[by_name_[entry]];
    const Timetable& births = layout_.timetables[emitter.root];
    const Tick earliest = end_of(state.step - layout_.emitters[emitter.root].family_steps);
    const int64_t first_ancestor = births.born_by(earliest);
    const int64_t ancestors = births.born_by(end_of(state.step));
    int64_t last_id = -1;
    for (const SavedParticle& particle : state.emitters[entry].particles) {
      const int64_t ancestor = particle.id / emitter.descendants;
      if (particle.id <= std::exchange(last_id, particle.id) || ancestor < first_ancestor || ancestor >= ancestors)
        return false;
      if (particle.birth <= earliest || particle.birth > end_of(state.step)) return false;
    }
  }
  return true;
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
  particles_.rewind();
  particles_.plan({.idle_steps = state.step - particles_.step_});
  particles_.has_all_history_ = state.has_totals;
  auto progresses = device_.read(particles_.progresses_.get(), by_name_.size());
  for (size_t entry = 0; entry < by_name_.size(); ++entry) {
    const auto& [totals, saved] = state.emitters[entry];
    kernels::Progress& progress = progresses[by_name_[entry]];
    progress.children_born = totals.children_born;
    progress.escaped = totals.dropped;
    progress.events_past_limit = totals.events_past_limit;
    if (saved.empty()) continue;
    const auto first_from = [&](int64_t id) { return std::ranges::lower_bound(saved, id, {}, &SavedParticle::id); };
    for (const Run& run : runs_of(by_name_[entry], saved.front().id / kChunkSize, saved.back().id / kChunkSize)) {
      restore_run(run, {first_from(run.first_id()), first_from(run.first_id() + run.chunks * kChunkSize)});
    }
  }
  device_.upload(particles_.progresses_.get(), progresses.data(), progresses.size() * sizeof(kernels::Progress));
  for (auto& [emitter, grains] : particles_.grains_) grains.recall(state.step);
  auto landed = state.landings.begin();
  for (const auto& [mesh, counts] : particles_.program_.landings)
    device_.upload(counts.data(), (landed++)->data(), counts.size_bytes());
}

void Checkpoint::restore_run(const Run& run, std::span<const SavedParticle> saved) {
  const EmitterLayout& ring = layout_.emitters[run.emitter];
  const bool keeps_slots = ring.parent >= 0 || ring.substeps > 0;
  std::vector<kernels::ChunkHeader> headers(run.chunks);
  std::vector<kernels::Chunk> chunks(run.chunks);
  for (int index = 0; index < run.chunks; ++index) {
    headers[index].number = run.first_number + index;
    headers[index].emitter = run.emitter;
    headers[index].drawn_out = true;  // which allows any births to come
    std::ranges::fill(chunks[index].particles[0], kernels::word_of(kernels::kVacant, 0));
  }
  for (const SavedParticle& particle : saved) {
    kernels::ChunkHeader& header = headers[particle.id / kChunkSize - run.first_number];
    kernels::Chunk& chunk = chunks[particle.id / kChunkSize - run.first_number];
    const kernels::Life life = kernels::Life::born(particle.id % kChunkSize, particle.birth);
    const uint32_t slot = keeps_slots ? life.index() : header.used;
    header.used = keeps_slots ? kChunkSize : slot + 1;
    const kernels::Particle state{particle.position, particle.velocity};
    kernels::for_each_word<kernels::Particle>(
        [&](int word) { chunk.particles[word][slot] = kernels::word_of(state, word); });
    chunk.tags[0][slot] = life.tag;
    chunk.birth_steps[0][slot] = life.birth_step;
  }
  const int first_chunk = ring.first_chunk + run.first_place;
  device_.upload(particles_.headers_.get() + first_chunk, headers.data(), std::span(headers).size_bytes());
  device_.upload(particles_.chunks_.get() + first_chunk, chunks.data(), std::span(chunks).size_bytes());

  // An entry with any time in the particle's past is used up, and gives no birth again.
  for (const kernels::EventLog& log : collision_logs(run.emitter)) {
    const std::span<Tick> entries = entries_of(log, run.first_place, run.chunks);
    std::vector<Tick> times(entries.size(), -kernels::kNever);
    for (const SavedParticle& particle : saved) {
      std::fill_n(times.begin() + (particle.id - run.first_id()) * log.max_events,
                  std::min<int64_t>(particle.collisions, log.max_events), particle.birth);
    }
    device_.upload(entries.data(), times.data(), entries.size_bytes());
  }
}

}  // namespace spindrift
