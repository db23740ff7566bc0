// Reads particles out a slice of a ring at a time. Fresh memory for them all would cost more than all the rest.

#include <algorithm>
#include <utility>

#include "host/simulation/particles.h"
#include "kernels/words.h"

namespace spindrift {
namespace {

using kernels::RowBatch;

constexpr int kBatchesInPiece = 256;
constexpr int kBatchesInCpuSlice = 8;  // too few to wake other threads, which would cost more than they save
constexpr int kBatchesInGpuSlice = 4096;

/// From the kernels' steps and turns to the scene's seconds and degrees. Returns the end of what it wrote.
[[gnu::flatten]] ParticleState* unpack(const RowBatch& batch, int emitter, double steps_per_second, ParticleState* to) {
  const auto seconds = [=](float steps) { return static_cast<float>(steps / steps_per_second); };
  for (int slot = 0; slot < batch.count; ++slot) {
    const auto [particle, life, look] =
        kernels::from_words<kernels::Row>([&](int word) { return batch.planes[word][slot]; });
    // Member by member, since g++ builds a whole one on the stack and then stalls in copying it.
    to->emitter = emitter;
    to->id = batch.first_id + life.index();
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

}  // namespace

/// An emitter's batches run from its oldest chunk, which follows the newest in the ring.
void Particles::write_rows(int emitter, int newest_place, int first, int count, RowBatch* to) {
  const EmitterLayout& ring = layout_.emitters[emitter];
  const kernels::Rings<kernels::WriteRows> rings{
      program_.on_device, progresses_.get(), chunks_.get(), headers_.get(), {to, ring.first_batch + first}};
  const auto launch_over = [&](int place, int chunks) {
    device_.for_each_chunk(
        chunks, kernels::Advance<kernels::Features::family, kernels::WriteRows>{rings, ring.first_chunk + place});
  };
  const int place = static_cast<int>((int64_t{newest_place} + 1 + first) % ring.ring);
  const int before_wrap = std::min(count, ring.ring - place);
  stages_.run("export", [&] {
    launch_over(place, before_wrap);
    if (count > before_wrap) launch_over(0, count - before_wrap);
  });
}

/// Between steps a sub-emitter needs the events of its parent's partial step, so families are then written whole, in
/// the order of their generations.
std::vector<int> Particles::emitters_read_whole() const {
  std::vector<int> emitters;
  size_t bytes = 0;
  for (int index = 0; index < std::ssize(layout_.emitters) && shown_ticks_ > 0; ++index) {
    const EmitterLayout& emitter = layout_.emitters[index];
    if (emitter.features != kernels::Features::family || emitter.ring == 0) continue;
    emitters.push_back(index);
    bytes += emitter.ring * sizeof(RowBatch);
  }
  if (bytes > 0) require_memory(scene_, layout_, bytes, device_.free_bytes(), "for an export between steps there");
  std::ranges::stable_sort(emitters, {}, [&](int index) { return layout_.emitters[index].generation; });
  return emitters;
}

void Particles::read(const std::function<void(std::span<const ParticleState>)>& take) {
  std::map<int, kernels::Buffer<RowBatch>> wholes;
  const std::vector<int> order = emitters_read_whole();
  for (const int emitter : order) wholes[emitter] = device_.allocate<RowBatch>(layout_.emitters[emitter].ring);
  const int slice = std::min(layout_.chunks, device_.is_cuda() ? kBatchesInGpuSlice : kBatchesInCpuSlice);
  const auto room = device_.allocate<RowBatch>(slice);
  std::vector<RowBatch> on_host(device_.is_cuda() ? slice : 0);
  std::vector<ParticleState> piece(static_cast<size_t>(std::min(layout_.chunks, kBatchesInPiece)) *
                                   kernels::kChunkSize);

  plan({.shown_ticks = shown_ticks_});
  const std::vector<kernels::Progress> progresses = device_.read(progresses_.get(), layout_.emitters.size());
  for (const int emitter : order) {
    write_rows(emitter, progresses[emitter].newest_place, 0, layout_.emitters[emitter].ring, wholes[emitter].get());
  }
  forget_preview();

  ParticleState* end = piece.data();
  const auto hand_over = [&] {
    if (end != piece.data()) take({piece.data(), std::exchange(end, piece.data())});
    if (between_passes) between_passes();
  };
  for (int emitter = 0; emitter < std::ssize(layout_.emitters); ++emitter) {
    for (int first = 0; first < layout_.emitters[emitter].ring; first += slice) {
      const int count = std::min(slice, layout_.emitters[emitter].ring - first);
      const bool is_written = wholes.contains(emitter);
      RowBatch* rows = is_written ? wholes[emitter].get() + first : room.get();
      if (!is_written) write_rows(emitter, progresses[emitter].newest_place, first, count, rows);
      if (device_.is_cuda()) device_.download(on_host.data(), rows, count * sizeof(RowBatch));
      for (const RowBatch& batch : std::span(device_.is_cuda() ? on_host.data() : rows, count)) {
        if (end - piece.data() + batch.count > std::ssize(piece)) hand_over();
        end = unpack(batch, emitter, scene_.simulation.steps_per_second, end);
      }
    }
    hand_over();
  }
}

}  // namespace spindrift
