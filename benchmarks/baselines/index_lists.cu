#include <thrust/sequence.h>
#include <thrust/transform_reduce.h>

#include "benchmarks/baselines/baseline.h"
#include "benchmarks/baselines/gpu_fountain.h"

namespace spindrift::baselines {
namespace {

constexpr int kBlock = 256;

struct Counts {
  int alive;
  int survivors;
  int dead;
};

struct Pool {
  Droplet* droplets;
  uint32_t* alive;
  uint32_t* survivors;
  uint32_t* dead;
  Counts* counts;
};

__global__ void emit_from_dead_list(Pool pool, int births, uint32_t first_id) {
  const int index = static_cast<int>(blockIdx.x * kBlock + threadIdx.x);
  if (index >= births) return;
  const uint32_t slot = pool.dead[atomicSub(&pool.counts->dead, 1) - 1];
  pool.droplets[slot] = Droplet::born(first_id + index);
  pool.alive[atomicAdd(&pool.counts->alive, 1)] = slot;
}

__global__ void step_alive_list(Pool pool, Record* records) {
  const int index = static_cast<int>(blockIdx.x * kBlock + threadIdx.x);
  if (index >= pool.counts->alive) return;
  const uint32_t slot = pool.alive[index];
  Droplet droplet = pool.droplets[slot];
  droplet.step();
  if (droplet.age < droplet.lifetime()) {
    pool.droplets[slot] = droplet;
    const int place = atomicAdd(&pool.counts->survivors, 1);
    pool.survivors[place] = slot;
    records[place] = droplet.record();
  } else {
    pool.dead[atomicAdd(&pool.counts->dead, 1)] = slot;
  }
}

__global__ void swap_counts(Counts* counts) {
  counts->alive = counts->survivors;
  counts->survivors = 0;
}

struct HashSlot {
  const Droplet* droplets;
  __device__ uint64_t operator()(uint32_t slot) const { return droplets[slot].hash(); }
};

class IndexLists final : public Baseline {
 public:
  explicit IndexLists(int births)
      : births_(births),
        capacity_(births * kCapacitySteps + kBlock),
        droplets_(capacity_),
        records_(capacity_),
        alive_(capacity_),
        survivors_(capacity_),
        dead_(capacity_),
        counts_(1, Counts{0, 0, capacity_}) {
    thrust::sequence(dead_.begin(), dead_.end());
  }

  void frame() override {
    const Pool pool{raw(droplets_), raw(alive_), raw(survivors_), raw(dead_), raw(counts_)};
    emit_from_dead_list<<<(births_ + kBlock - 1) / kBlock, kBlock>>>(pool, births_, next_id_);
    step_alive_list<<<(capacity_ + kBlock - 1) / kBlock, kBlock>>>(pool, raw(records_));
    swap_counts<<<1, 1>>>(pool.counts);
    alive_.swap(survivors_);
    next_id_ += births_;
  }

  int64_t alive() override { return static_cast<Counts>(counts_[0]).alive; }

  uint64_t hash() override {
    return thrust::transform_reduce(alive_.begin(), alive_.begin() + alive(), HashSlot{raw(droplets_)}, uint64_t{0},
                                    cuda::std::plus<>());
  }

 private:
  int births_;
  int capacity_;
  uint32_t next_id_ = 0;
  thrust::device_vector<Droplet> droplets_;
  thrust::device_vector<Record> records_;
  thrust::device_vector<uint32_t> alive_;
  thrust::device_vector<uint32_t> survivors_;
  thrust::device_vector<uint32_t> dead_;
  thrust::device_vector<Counts> counts_;
};

}  // namespace

std::unique_ptr<Baseline> index_lists(int births_per_step) { return std::make_unique<IndexLists>(births_per_step); }

}  // namespace spindrift::baselines
