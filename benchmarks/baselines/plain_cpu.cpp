#include <bit>
#include <cmath>
#include <vector>

#include "benchmarks/baselines/baseline.h"

namespace spindrift::baselines {
namespace {

struct Droplet {
  float x, y, z, vx, vy, vz, age, lifetime, size, spin;
};

struct Record {
  float x, y, z;
  uint16_t size, angle;
  uint32_t color;
  uint16_t frame, blend;
};

/// One thread's particles.
struct alignas(64) Share {
  std::vector<Droplet> droplets;
  std::vector<Record> records;
  uint32_t generator = 0;

  float random() {
    generator = generator * 1664525 + 1013904223;
    return static_cast<float>(generator >> 8) * 0x1p-24F;
  }
};

#ifdef __x86_64__
[[gnu::target_clones("default", "arch=x86-64-v3")]]
#endif
void step_share(Share& share, int births) {
  constexpr float kSeconds = 1.0F / 60;
  std::vector<Droplet>& droplets = share.droplets;
  for (int birth = 0; birth < births; ++birth) {
    droplets.push_back({share.random(), 0.1F, share.random(), share.random() * 4 - 2, 4 + share.random(),
                        share.random() * 4 - 2, 0, 1 + share.random(), share.random(), share.random()});
  }
  share.records.resize(droplets.size());
  for (size_t index = 0; index < droplets.size();) {
    Droplet& droplet = droplets[index];
    droplet.age += kSeconds;
    if (droplet.age >= droplet.lifetime) {
      droplet = droplets.back();
      droplets.pop_back();
      continue;
    }
    const float dx = 2 - droplet.x;
    const float dy = 2 - droplet.y;
    const float dz = -droplet.z;
    const float squared = dx * dx + dy * dy + dz * dz + 0.01F;
    const float pull = 3 / (squared * std::sqrt(squared));
    droplet.vx += (dx * pull + 0.4F * (1 - droplet.vx)) * kSeconds;
    droplet.vy += (dy * pull - 9.81F - 0.4F * droplet.vy) * kSeconds;
    droplet.vz += (dz * pull - 0.4F * droplet.vz) * kSeconds;
    droplet.x += droplet.vx * kSeconds;
    droplet.y += droplet.vy * kSeconds;
    droplet.z += droplet.vz * kSeconds;
    if (droplet.y < 0) {
      droplet.y = -droplet.y;
      droplet.vy *= -0.5F;
    }
    const float lived = droplet.age / droplet.lifetime;
    const float cursor = lived * 63;
    const auto frame = static_cast<uint16_t>(cursor);
    share.records[index++] = {
        droplet.x,
        droplet.y,
        droplet.z,
        static_cast<uint16_t>((0.1F + lived * droplet.size) * 9999),
        static_cast<uint16_t>(droplet.age * droplet.spin * 9999),
        static_cast<uint32_t>(255 * (1 - lived)) << 24 | static_cast<uint32_t>(200 * lived) << 8 | 255,
        frame,
        static_cast<uint16_t>((cursor - static_cast<float>(frame)) * 65535)};
  }
}

class PlainCpu final : public Baseline {
 public:
  PlainCpu(int births, int threads) : births_(births / threads), shares_(threads) {}

  void frame() override {
#pragma omp parallel for num_threads(shares_.size())
    for (Share& share : shares_) step_share(share, births_);
  }

  int64_t alive() override {
    int64_t count = 0;
    for (const Share& share : shares_) count += std::ssize(share.droplets);
    return count;
  }

  uint64_t hash() override {
    uint64_t hash = 0;
    for (const Share& share : shares_) {
      for (const Droplet& droplet : share.droplets) hash = (hash ^ std::bit_cast<uint32_t>(droplet.y)) * 0x100000001B3;
    }
    return hash;
  }

 private:
  int births_;
  std::vector<Share> shares_;
};

}  // namespace

std::unique_ptr<Baseline> plain_cpu(int births_per_step, int threads) {
  return std::make_unique<PlainCpu>(births_per_step, threads);
}

}  // namespace spindrift::baselines
