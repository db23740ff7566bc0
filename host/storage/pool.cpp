#include "host/storage/pool.h"

#include <algorithm>

namespace spindrift {
namespace {

using kernels::ChunkHeader;
using kernels::ChunkView;
using kernels::Column;
using kernels::kChunkSize;

/// Calls `visit` with each attribute and its first column.
void for_each_attribute(const PoolFormat& format, auto visit) {
  int column = format.columns() - format.attributes.columns();
  for (const Attribute& attribute : format.attributes.all()) {
    visit(attribute, column);
    column += static_cast<int>(attribute.defaults.size());
  }
}

void sort_by_id(SavedEmitter& saved) {
  if (std::ranges::is_sorted(saved.particles, {}, &SavedParticle::id)) return;
  std::vector<std::pair<int64_t, size_t>> order;
  order.reserve(saved.particles.size());
  for (const SavedParticle& particle : saved.particles) order.emplace_back(particle.id, order.size());
  std::ranges::stable_sort(order);  // a ring is two sorted runs, which a merge is quick with
  const auto rearrange = [&]<class T>(std::vector<T>& values) {
    const size_t width = values.size() / order.size();
    std::vector<T> sorted;
    sorted.reserve(values.size());
    for (const auto& [id, place] : order) std::copy_n(&values[place * width], width, std::back_inserter(sorted));
    values = std::move(sorted);
  };
  rearrange(saved.particles);
  for (auto& [name, words] : saved.attributes) rearrange(words);
}

}  // namespace

Pool::Pool(kernels::Device& device, Arena& arena, const PoolFormat& format, int chunks)
    : device_(device), format_(format) {
  view_.columns = format.columns();
  view_.most_to_refill = format.most_to_refill;
  view_.defaults = arena.upload(format.attributes.defaults()).data;
  grow_to(chunks);
}

void Pool::clear() { device_.for_each(chunks(), kernels::ClearChunks{view_}); }

void Pool::grow_to(int chunks) {
  const int had = view_.size;
  SPINDRIFT_ASSERT(chunks > had && (had == 0 || format_.is_dense));
  auto columns = device_.allocate<Column>(int64_t{chunks - had} * view_.columns);
  auto headers = device_.allocate<ChunkHeader>(chunks);
  auto table = format_.is_dense ? device_.allocate<Column*>(chunks) : nullptr;

  slabs_.push_back({std::move(columns), had, chunks - had});
  if (had > 0) device_.copy(headers.get(), headers_.get(), had * sizeof(ChunkHeader));
  headers_ = std::move(headers);
  table_ = std::move(table);
  view_.headers = headers_.get();
  view_.size = chunks;
  view_.chunks = table_.get();
  view_.ring = format_.is_dense ? nullptr : slabs_.front().columns.get();
  if (format_.is_dense) {
    std::vector<Column*> addresses;
    for (const Slab& slab : slabs_) {
      for (int64_t chunk = 0; chunk < slab.chunks; ++chunk)
        addresses.push_back(slab.columns.get() + chunk * view_.columns);
    }
    const auto bytes = std::as_bytes(std::span(addresses));
    device_.upload(static_cast<void*>(table_.get()), bytes.data(), bytes.size());
  }
  kernels::Pool added = view_;
  added.headers += had;
  device_.for_each(chunks - had, kernels::ClearChunks{added});
}

std::vector<Pool::Run> Pool::runs() const {
  constexpr int kMostChunks = 1024;
  std::vector<Run> runs;
  for (const Slab& slab : slabs_) {
    for (int first = 0; first < slab.chunks; first += kMostChunks) {
      runs.push_back({slab.columns.get() + int64_t{first} * view_.columns, slab.first_chunk + first,
                      std::min(slab.chunks - first, kMostChunks)});
    }
  }
  return runs;
}

void Pool::save(kernels::Step step, SavedEmitter& saved) const {
  const std::vector<ChunkHeader> headers = device_.read(view_.headers, chunks());
  size_t used = 0;
  for (const ChunkHeader& header : headers) used += header.used;
  saved.particles.reserve(used);
  for (const Run& run : runs()) {
    const auto own_headers = std::span(headers).subspan(run.first_chunk, run.chunks);
    if (std::ranges::max(own_headers, {}, &ChunkHeader::used).used == 0) continue;
    std::vector words = device_.read(&run.columns[0][0], size_t{kChunkSize} * run.chunks * view_.columns);
    for (int index = 0; index < run.chunks; ++index) {
      const ChunkView chunk{own_headers[index], reinterpret_cast<Column*>(words.data()) + index * view_.columns,
                            format_.is_dense};
      for (int slot = 0; slot < chunk.header.used; ++slot) {
        if (!chunk.holds(slot)) continue;
        const kernels::Particle particle = chunk.particle_at(slot);
        saved.particles.push_back({static_cast<int64_t>(chunk.id_at(slot)), chunk.life_at(slot).birth(step),
                                   particle.position, particle.velocity});
      }
      for_each_attribute(format_, [&](const Attribute& attribute, int column) {
        std::vector<uint32_t>& values = saved.attributes[attribute.name];
        for (int slot = 0; slot < chunk.header.used; ++slot) {
          for (size_t word = 0; chunk.holds(slot) && word < attribute.defaults.size(); ++word)
            values.push_back(chunk.columns[column + word][slot]);
        }
      });
    }
  }
  sort_by_id(saved);
}

void Pool::restore(const SavedEmitter& saved) {
  // The particles of each chunk are a stretch of the list.
  std::vector<std::span<const SavedParticle>> members(chunks());
  const std::span all(saved.particles);
  for (size_t first = 0, end = 0; first < all.size(); first = end) {
    const int64_t block = all[first].id / kChunkSize;
    const auto is_in_chunk = [&](size_t next) {
      return format_.is_dense ? next - first < kChunkSize : all[next].id / kChunkSize == block;
    };
    for (end = first; end < all.size() && is_in_chunk(end);) ++end;
    auto& chunk = members.at(format_.is_dense ? first / kChunkSize : block % chunks());
    SPINDRIFT_ASSERT(chunk.empty());
    chunk = all.subspan(first, end - first);
  }

  std::vector<ChunkHeader> headers(chunks());
  for (const Run& run : runs()) {
    std::vector<uint32_t> words;
    for (int index = 0; index < run.chunks; ++index) {
      const std::span own = members[run.first_chunk + index];
      ChunkHeader& header = headers[run.first_chunk + index];
      // The births are marked as wide, so that later births into this chunk fit whatever their step.
      header = {own.empty() ? -1 : own.front().id / kChunkSize, 0, static_cast<uint16_t>(own.size()), 0, 0, true};
      if (own.empty()) continue;
      words.resize(size_t{kChunkSize} * run.chunks * view_.columns);
      const ChunkView chunk{header, reinterpret_cast<Column*>(words.data()) + index * view_.columns, format_.is_dense};
      for (int slot = 0; slot < header.used; ++slot) {
        const kernels::Life life = kernels::Life::born(own[slot].id % kChunkSize, own[slot].birth);
        chunk.write(0, slot, kernels::Particle{own[slot].position, own[slot].velocity});
        chunk.write(kernels::kTagColumn, slot, life.tag);
        chunk.write(kernels::kBirthStepColumn, slot, life.birth_step);
        if (format_.is_dense) chunk.write(kernels::kBlockColumn, slot, kernels::IdBlock::of(own[slot].id));
      }
      for_each_attribute(format_, [&](const Attribute& attribute, int column) {
        const auto values = saved.attributes.find(attribute.name);
        const size_t width = attribute.defaults.size();
        for (size_t word = 0; word < own.size() * width; ++word) {
          chunk.columns[column + word % width][word / width] =
              values == saved.attributes.end() ? attribute.defaults[word % width]
                                               : values->second[(own.data() - all.data()) * width + word];
        }
      });
    }
    device_.upload(run.columns, words.data(), std::span(words).size_bytes());
  }
  device_.upload(view_.headers, headers.data(), std::span(headers).size_bytes());
}

}  // namespace spindrift
