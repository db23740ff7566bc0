// Reads particles out a slice of a pool at a time. Fresh memory for them all would cost more than all the rest.

#include <algorithm>
#include <utility>

#include "host/simulation/parts.h"
#include "host/steppers/independent.h"

namespace spindrift {
namespace {

using kernels::Column;
using kernels::kChunkSize;
using kernels::Row;

constexpr size_t kParticlesInPiece = 65536;
constexpr int kChunksInCpuSlice = 8;  // too few to wake other threads, which would cost more than they save
constexpr int kChunksInGpuSlice = 4096;

using Take = std::function<void(std::span<const ParticleState>, std::span<const float>)>;

/// From the kernels' steps and turns to the scene's seconds and degrees. Returns the end of what it wrote.
[[gnu::flatten]] ParticleState* unpack(const Column* columns, int count, int emitter, double steps_per_second,
                                       ParticleState* to) {
  const auto seconds = [=](float steps) { return static_cast<float>(steps / steps_per_second); };
  for (int slot = 0; slot < count; ++slot) {
    const auto [particle, life, block, look] = kernels::from_words<Row>([&](int word) { return columns[word][slot]; });
    // Member by member, since g++ builds a whole one on the stack and then stalls in copying it.
    to->emitter = emitter;
    to->id = block.id_at(life.index());
    to->position = {particle.position.x, particle.position.y, particle.position.z};
    to->velocity = {particle.velocity.x, particle.velocity.y, particle.velocity.z};
    to->age = seconds(look.age);
    to->lifetime = seconds(life.lifetime);
    to->size = look.size;
    to->rotation = look.angle * 360;
    to->color = {look.color.x, look.color.y, look.color.z, look.color.w};
    to->frame = look.frames.frame;
    to->next_frame = look.frames.next_frame;
    to->blend = look.frames.blend;
    to += life.present() ? 1 : 0;
  }
  return to;
}

class Readout {
 public:
  Readout(SimulationParts& parts, const Take& take)
      : parts_(parts),
        emitters_(parts.emitters),
        take_(take),
        on_device_(*parts.device, [&](size_t bytes) { parts.require_free(bytes); }) {}

  void read_all() {
    parts_.scheduler.plan_replay();
    const auto states = emitters_.device.read(emitters_.states, emitters_.size());
    for (int emitter = 0; emitter < std::ssize(states); ++emitter) {
      numbers_each_ = emitters_.layout.emitters[emitter].format.attributes.public_columns();
      emitters_.pools[emitter].view().is_dense() ? read_dense(emitter)
                                                 : read_ring(emitter, states[emitter].newest_chunk);
    }
  }

 private:
  int slice() const { return emitters_.device.is_cuda() ? kChunksInGpuSlice : kChunksInCpuSlice; }

  /// Its batches run from its oldest chunk, which follows the newest.
  void read_ring(int emitter, int newest_chunk) {
    const int chunks = emitters_.pools[emitter].chunks();
    for (int batch = 0; batch < chunks;) {
      const auto chunk = static_cast<int>((int64_t{newest_chunk} + 1 + batch) % chunks);
      const int count = std::min({slice(), chunks - batch, chunks - chunk});
      append(emitter, chunk, batch, count);
      batch += count;
      if (held_ >= kParticlesInPiece || batch == chunks) hand_over({particles_.data(), held_});
    }
  }

  /// Its particles lie in any order, so all are fetched before the first is handed over.
  void read_dense(int emitter) {
    const int chunks = emitters_.pools[emitter].chunks();
    for (int chunk = 0; chunk < chunks; chunk += slice())
      append(emitter, chunk, chunk, std::min(slice(), chunks - chunk));
    std::vector<std::pair<uint64_t, size_t>> order(held_);
    for (size_t place = 0; place < held_; ++place) order[place] = {particles_[place].id, place};
    std::ranges::stable_sort(
        order, {}, &decltype(order)::value_type::first);  // it has long sorted runs, which a merge is quick with

    const std::vector<float> unsorted_numbers = std::exchange(numbers_, {});
    std::vector<ParticleState> piece;
    for (const auto& entry : order) {
      piece.push_back(particles_[entry.second]);
      std::ranges::copy(std::span(unsorted_numbers).subspan(entry.second * numbers_each_, numbers_each_),
                        std::back_inserter(numbers_));
      if (piece.size() < kParticlesInPiece && &entry != &order.back()) continue;
      hand_over(piece);
      piece.clear();
    }
  }

  void hand_over(std::span<const ParticleState> particles) {
    if (!particles.empty()) take_(particles, numbers_);
    held_ = 0;
    numbers_.clear();
    if (parts_.scheduler.between_passes) parts_.scheduler.between_passes();
  }

  /// Adds the particles of some chunks that lie side by side.
  void append(int emitter, int first_chunk, int first_batch, int chunks) {
    kernels::Device& device = emitters_.device;
    const kernels::Emitter& lowered = emitters_.lowered[emitter];
    const int width = kernels::kWordsIn<Row> + numbers_each_;
    const size_t row_words = size_t{kChunkSize} * width * chunks;
    uint32_t* words = on_device_.reserve(row_words + chunks);
    const kernels::RowBatches rows{reinterpret_cast<Column*>(words), reinterpret_cast<int*>(words + row_words), width,
                                   lowered.first_batch + first_batch};
    emitters_.stages.run("export", [&] {
      write_rows(emitters_, emitter, first_chunk, chunks, rows);
      device.for_each_chunk(chunks, kernels::DescribeRows{rows, lowered.style, lowered.key, parts_.scheduler.moment()});
    });
    if (device.is_cuda()) {
      on_host_.resize(row_words + chunks);
      device.download(on_host_.data(), words, std::span(on_host_).size_bytes());
      words = on_host_.data();
    }
    if (const size_t most = held_ + size_t{kChunkSize} * chunks; most > particles_.size()) particles_.resize(most);
    for (int chunk = 0; chunk < chunks; ++chunk) {
      const Column* columns = reinterpret_cast<const Column*>(words) + int64_t{chunk} * width;
      const auto count = static_cast<int>(words[row_words + chunk]);
      held_ = unpack(columns, count, emitter, emitters_.scene.simulation.steps_per_second, &particles_[held_]) -
              particles_.data();
      if (numbers_each_ > 0) append_attributes(columns, count);
    }
  }

  void append_attributes(const Column* columns, int count) {
    for (int slot = 0; slot < count; ++slot) {
      if (!kernels::from_words<Row>([&](int word) { return columns[word][slot]; }).life.present()) continue;
      for (int number = 0; number < numbers_each_; ++number)
        numbers_.push_back(std::bit_cast<float>(columns[kernels::kWordsIn<Row> + number][slot]));
    }
  }

  SimulationParts& parts_;
  Emitters& emitters_;
  const Take& take_;
  GrowableBuffer<uint32_t> on_device_;
  std::vector<uint32_t> on_host_;
  std::vector<ParticleState> particles_;  // the first `held_` are waiting to be handed over
  size_t held_ = 0;
  std::vector<float> numbers_;  // their attributes
  int numbers_each_ = 0;
};

}  // namespace

void Simulation::read_particles_and_attributes(const Take& take) {
  parts_->catch_up();
  Readout(*parts_, take).read_all();
}

void Simulation::read_particles(const std::function<void(std::span<const ParticleState>)>& take) {
  read_particles_and_attributes([&](std::span<const ParticleState> piece, std::span<const float>) { take(piece); });
}

std::vector<ParticleState> Simulation::read_particles() {
  std::vector<ParticleState> all;
  read_particles([&](std::span<const ParticleState> piece) { all.insert(all.end(), piece.begin(), piece.end()); });
  return all;
}

std::vector<AttributeInfo> Simulation::attributes(size_t emitter) const {
  std::vector<AttributeInfo> list;
  for (const Attribute& attribute : parts_->layout.emitters.at(emitter).format.attributes.all()) {
    if (attribute.is_public) list.push_back({attribute.name, static_cast<int>(attribute.defaults.size())});
  }
  return list;
}

}  // namespace spindrift
