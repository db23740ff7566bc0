#include "host/collisions/landings.h"

#include "host/scene/tracks.h"

namespace spindrift {

Landings::Landings(kernels::Device& device, Arena& arena, const Scene& scene) : device_(device), scene_(scene) {
  for (size_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
    const size_t triangles = scene.meshes[mesh].source.geometry->triangles.size();
    if (scene.meshes[mesh].collects_snow()) counts_[mesh] = {arena.allocate<uint64_t>(triangles), triangles};
  }
}

uint64_t* Landings::counts_of(size_t mesh) const { return counts_.contains(mesh) ? counts_.at(mesh).data() : nullptr; }

void Landings::clear() {
  for (const auto& [mesh, counts] : counts_) device_.fill(counts.data(), 0, counts.size_bytes());
}

std::vector<int64_t> Landings::totals() const {
  std::vector<int64_t> totals(scene_.meshes.size());
  for (const auto& [mesh, counts] : counts_) {
    for (const uint64_t count : device_.read(counts.data(), counts.size())) totals[mesh] += static_cast<int64_t>(count);
  }
  return totals;
}

uint64_t Landings::hash() const {
  uint64_t sum = 0;
  for (const auto& [mesh, counts] : counts_) {
    uint64_t hash = hash_text(0, scene_.meshes[mesh].name);
    for (const uint64_t count : device_.read(counts.data(), counts.size())) hash = kernels::combine(hash, count);
    sum += hash;
  }
  return sum;
}

std::vector<std::vector<uint64_t>> Landings::save() const {
  std::vector<std::vector<uint64_t>> saved;
  saved.reserve(counts_.size());
  for (const auto& [mesh, counts] : counts_) saved.push_back(device_.read(counts.data(), counts.size()));
  return saved;
}

bool Landings::fits(const std::vector<std::vector<uint64_t>>& saved) const {
  const auto are_as_many = [](const auto& counts, const auto& own) { return counts.size() == own.second.size(); };
  if (!std::ranges::equal(saved, counts_, are_as_many)) return false;
  uint64_t flakes_left = uint64_t{1} << 53;  // as many as there can be ids
  for (const std::vector<uint64_t>& counts : saved) {
    for (const uint64_t count : counts) {
      if (count > flakes_left) return false;
      flakes_left -= count;
    }
  }
  return true;
}

void Landings::restore(const std::vector<std::vector<uint64_t>>& saved) {
  auto next = saved.begin();
  for (const auto& [mesh, counts] : counts_) device_.upload(counts.data(), (next++)->data(), counts.size_bytes());
}

}  // namespace spindrift
