#include "host/simulation/checkpoint.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/program/lower.h"
#include "host/scene/fingerprint.h"

namespace spindrift {
namespace {

using kernels::end_of;
using kernels::kChunkSize;
using kernels::Tick;

/// The entries of a log that belong to the chunk at `place` in the parent's ring.
std::span<Tick> entries_of(const kernels::EventLog& log, int place) {
  const size_t count = static_cast<size_t>(kChunkSize) * log.max_events;
  return {log.times + place * count, count};
}

}  // namespace

Checkpoint::Checkpoint(Particles& particles)
    : particles_(particles), device_(particles.device_), layout_(particles.layout_), by_name_(layout_.emitters.size()) {
  std::iota(by_name_.begin(), by_name_.end(), 0);
  std::ranges::sort(by_name_, {}, [&](size_t emitter) { return particles.scene_.emitters[emitter].name; });
}

uint64_t Checkpoint::fingerprint() const { return hash_text(0, describe_motion(particles_.scene_)); }

std::vector<kernels::EventLog> Checkpoint::collision_logs(size_t emitter) const {
  std::vector<kernels::EventLog> logs;
  for (size_t child = 0; child < layout_.emitters.size(); ++child) {
    const kernels::EventLog& log = particles_.program_.emitters[child].source;
    const bool is_own = layout_.emitters[child].parent == static_cast<int>(emitter);
    if (is_own && log.trigger == kernels::EventLog::Trigger::collision) logs.push_back(log);
  }
  return logs;
}

void Checkpoint::save(const std::filesystem::path& file) const {
  SavedState state{fingerprint(), particles_.step_, particles_.has_all_history_, {}};
  const auto progresses = device_.read(particles_.progresses_.get(), by_name_.size());
  for (const size_t emitter : by_name_) {
    const kernels::Progress& progress = progresses[emitter];
    SavedEmitter& saved = state.emitters.emplace_back();
    if (state.has_totals) saved.totals = {progress.children_born, progress.escaped, progress.events_past_limit};
    saved.particles = gather(emitter, progress.newest_chunk);
  }
  write_state_file(file, state);
}

std::vector<SavedParticle> Checkpoint::gather(size_t emitter, int64_t newest_chunk) const {
  const EmitterLayout& ring = layout_.emitters[emitter];
  const auto headers = device_.read(particles_.headers_.get() + ring.first_chunk, ring.ring);
  std::vector<SavedParticle> saved;
  for (int64_t number = std::max<int64_t>(newest_chunk + 1 - ring.ring, 0); number <= newest_chunk; ++number) {
    const auto place = static_cast<int>(number % ring.ring);
    if (headers[place].used > 0) gather_chunk(emitter, place, headers[place], saved);
  }
  return saved;
}

void Checkpoint::gather_chunk(size_t emitter, int place, const kernels::ChunkHeader& header,
                              std::vector<SavedParticle>& saved) const {
  kernels::Chunk chunk;
  device_.download(&chunk, particles_.chunks_.get() + layout_.emitters[emitter].first_chunk + place, sizeof(chunk));
  const size_t first = saved.size();
  for (int slot = 0; slot < header.used; ++slot) {
    const auto particle = kernels::from_words<kernels::Particle>([&](int word) { return chunk.particles[word][slot]; });
    if (std::isnan(particle.position.x)) continue;
    const uint32_t tag = chunk.tags[0][slot];
    const kernels::Life life{tag, header.drawn_out ? chunk.birth_steps[0][slot] : header.birth_step_in(tag), 0};
    saved.push_back({header.number * kChunkSize + life.index(), life.birth(particles_.step_), particle.position,
                     particle.velocity, 0});
  }
  for (const kernels::EventLog& log : collision_logs(emitter)) {
    const std::vector<Tick> times = device_.read(entries_of(log, place).data(), entries_of(log, place).size());
    for (SavedParticle& particle : std::span(saved).subspan(first)) {
      const auto own = std::span(times).subspan(particle.id % kChunkSize * log.max_events, log.max_events);
      const uint32_t used = std::ranges::count_if(own, [&](Tick time) { return time >= particle.birth; });
      particle.collisions = std::max(particle.collisions, used);
    }
  }
}

bool Checkpoint::fits(const SavedState& state) const {
  if (state.step < 0 || state.step > Particles::kMaxSteps || state.emitters.size() != by_name_.size()) return false;
  for (size_t entry = 0; entry < by_name_.size(); ++entry) {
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

void Checkpoint::load(const std::filesystem::path& file) {
  // The bytes and the lists made from them are held together.
  const SavedState state = read_state_file(file, kernels::open_cpu()->free_bytes() / 2);
  if (state.fingerprint != fingerprint()) {
    throw refuse_state_file(file,
                            "it is from another scene; all but the looks and the view must be as they were, with the "
                            "same --set and --count");
  }
  if (!fits(state)) throw refuse_state_file(file, "it has been altered, and holds what this scene cannot");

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
    for (auto first = saved.begin(); first != saved.end();) {
      const int64_t next_chunks_id = (first->id / kChunkSize + 1) * kChunkSize;
      const auto last = std::ranges::lower_bound(first, saved.end(), next_chunks_id, {}, &SavedParticle::id);
      restore_chunk(by_name_[entry], {std::exchange(first, last), last});
    }
  }
  device_.upload(particles_.progresses_.get(), progresses.data(), progresses.size() * sizeof(kernels::Progress));
}

void Checkpoint::restore_chunk(size_t emitter, std::span<const SavedParticle> saved) {
  const EmitterLayout& ring = layout_.emitters[emitter];
  const bool is_child = ring.parent >= 0;  // each keeps the slot of its id
  kernels::ChunkHeader header{};
  header.number = saved.front().id / kChunkSize;
  header.used = is_child ? kChunkSize : saved.size();
  header.emitter = emitter;
  header.drawn_out = true;  // which allows any births to come

  kernels::Chunk chunk{};
  std::ranges::fill(chunk.particles[0], kernels::word_of(kernels::kVacant, 0));
  for (const SavedParticle& particle : saved) {
    const kernels::Life life = kernels::Life::born(particle.id % kChunkSize, particle.birth);
    const ptrdiff_t slot = is_child ? life.index() : &particle - saved.data();
    const kernels::Particle state{particle.position, particle.velocity};
    kernels::for_each_word<kernels::Particle>(
        [&](int word) { chunk.particles[word][slot] = kernels::word_of(state, word); });
    chunk.tags[0][slot] = life.tag;
    chunk.birth_steps[0][slot] = life.birth_step;
  }
  const auto place = static_cast<int>(header.number % ring.ring);
  device_.upload(particles_.headers_.get() + ring.first_chunk + place, &header, sizeof(header));
  device_.upload(particles_.chunks_.get() + ring.first_chunk + place, &chunk, sizeof(chunk));

  // An entry with any time in the particle's past is used up, and gives no birth again.
  for (const kernels::EventLog& log : collision_logs(emitter)) {
    std::vector<Tick> times(entries_of(log, place).size(), -kernels::kNever);
    for (const SavedParticle& particle : saved) {
      std::fill_n(times.begin() + particle.id % kChunkSize * log.max_events,
                  std::min<int64_t>(particle.collisions, log.max_events), particle.birth);
    }
    device_.upload(entries_of(log, place).data(), times.data(), times.size() * sizeof(Tick));
  }
}

}  // namespace spindrift
