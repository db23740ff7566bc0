#include "host/steppers/batches.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "kernels/geometry/vertices.h"

namespace spindrift {

BatchLayout::BatchLayout(const Scene& scene, const Layout& layout, std::span<const int64_t> chunks)
    : emitters(scene.emitters.size()) {
  frame.batch_size = kernels::kChunkSize;
  frame.header_words = kernels::Batches::kHeaderWords;
  frame.planes = kernels::kAxisPlane;

  std::vector<size_t> sprites_first(emitters.size());
  std::iota(sprites_first.begin(), sprites_first.end(), 0);
  std::ranges::sort(sprites_first, {}, [&](size_t index) {
    return std::pair<bool, std::string_view>(scene.emitters[index].mesh.has_value(), scene.emitters[index].name);
  });
  uint64_t ranks = 0;
  for (const size_t index : sprites_first) {
    const Emitter& emitter = scene.emitters[index];
    emitters[index] = {batches, chunks[index], ranks, layout.emitters[index].id_window,
                       layout.emitters[index].format.is_dense};
    if (emitter.mesh) {
      const bool translucent = emitter.blend == Blend::alpha || emitter.blend == Blend::premultiplied;
      frame.mesh_particles.push_back({index, {batches, chunks[index], translucent}});
    } else {
      frame.sprites.batches += chunks[index];
      frame.sprites.sorted |= emitter.blend != Blend::additive;
    }
    if (emitter.align != Align::camera || emitter.mesh) frame.planes = kernels::kAxisPlane + 3;
    batches += chunks[index];
    ranks += layout.emitters[index].id_window;
  }
  rank_bits = std::max(static_cast<int>(std::bit_width(ranks)), 1);
  if (std::ranges::any_of(emitters, &Entry::is_dense)) rank_words = (rank_bits + 31) / 32;
  frame.bytes = frame.record_bytes = batches * frame.batch_bytes();

  for (size_t index = 0; index < scene.meshes.size(); ++index) {
    const Mesh& mesh = scene.meshes[index];
    if (!mesh.deforms()) continue;
    const int64_t floats = kernels::VectorPlanes::stride_for(std::ssize(mesh.source.geometry->vertices));
    frame.meshes.push_back({index, frame.bytes, floats, mesh.is_sheltered() || mesh.collects_snow() || mesh.tears()});
    frame.bytes += frame.meshes.back().bytes();
  }
}

bool BatchLayout::is_in_order(const DrawGroup& group) const {
  return rank_words == 0 || std::ranges::none_of(emitters, [&](const Entry& emitter) {
           return emitter.is_dense && emitter.first_batch >= group.first_batch &&
                  emitter.first_batch < group.first_batch + group.batches;
         });
}

std::array<int, 2> BatchLayout::rank_bits_of(const DrawGroup& group) const {
  return is_in_order(group) ? std::array{0, 0} : std::array{std::min(rank_bits, 32), std::max(rank_bits - 32, 0)};
}

std::optional<BatchLayout::RankRange> BatchLayout::compact_ranks_of(const DrawGroup& group, int64_t records) const {
  if (is_in_order(group)) return std::nullopt;
  uint64_t first = std::numeric_limits<uint64_t>::max();
  uint64_t end = 0;
  for (const Entry& emitter : emitters) {
    if (emitter.first_batch < group.first_batch || emitter.first_batch >= group.first_batch + group.batches) continue;
    first = std::min(first, emitter.first_rank);
    end = std::max(end, emitter.first_rank + emitter.ranks);
  }
  if (end - first > std::min<uint64_t>(records + records / 2, std::numeric_limits<int32_t>::max())) return std::nullopt;
  return RankRange{first, std::max(static_cast<int64_t>(end - first), records)};
}

std::vector<uint64_t> BatchLayout::first_ranks() const {
  std::vector<uint64_t> ranks(batches, kernels::Ranks::kWritten);
  for (const Entry& emitter : emitters) {
    for (int64_t batch = 0; !emitter.is_dense && batch < emitter.batches; ++batch)
      ranks[emitter.first_batch + batch] = emitter.first_rank + batch * kernels::kChunkSize;
  }
  return ranks;
}

}  // namespace spindrift
