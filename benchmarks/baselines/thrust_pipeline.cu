#include <thrust/iterator/counting_iterator.h>
#include <thrust/remove.h>
#include <thrust/transform.h>
#include <thrust/transform_reduce.h>

#include "benchmarks/baselines/baseline.h"
#include "benchmarks/baselines/gpu_fountain.h"
#include "kernels/device/cuda/scratch_allocator.h"

namespace spindrift::baselines {

class ThrustPipeline final : public Baseline {
 public:
  explicit ThrustPipeline(int births)
      : births_(births),
        droplets_(static_cast<size_t>(births) * kCapacitySteps + 256),
        records_(droplets_.size()),
        scratch_(droplets_.size() * 8 + (1 << 20)) {}

  void frame() override {
    kernels::cuda::ScratchAllocator loan{{raw(scratch_), scratch_.size()}};
    const auto policy = thrust::cuda::par_nosync(loan);
    const auto first = droplets_.begin();
    const thrust::counting_iterator<uint32_t> ids(next_id_);
    thrust::transform(policy, ids, ids + births_, first + alive_,
                      [] __device__(uint32_t id) -> Droplet { return Droplet::born(id); });
    alive_ += births_;
    next_id_ += births_;
    thrust::transform(policy, first, first + alive_, first, [] __device__(Droplet droplet) -> Droplet {
      droplet.step();
      return droplet;
    });
    alive_ =
        thrust::remove_if(policy, first, first + alive_,
                          [] __device__(const Droplet& droplet) -> bool { return droplet.age >= droplet.lifetime(); }) -
        first;
    thrust::transform(policy, first, first + alive_, records_.begin(),
                      [] __device__(const Droplet& droplet) -> Record { return droplet.record(); });
  }

  int64_t alive() override { return alive_; }

  uint64_t hash() override {
    return thrust::transform_reduce(
        droplets_.begin(), droplets_.begin() + alive_,
        [] __device__(const Droplet& droplet) -> uint64_t { return droplet.hash(); }, uint64_t{0}, cuda::std::plus<>());
  }

 private:
  int births_;
  int64_t alive_ = 0;
  uint32_t next_id_ = 0;
  thrust::device_vector<Droplet> droplets_;
  thrust::device_vector<Record> records_;
  thrust::device_vector<std::byte> scratch_;
};

std::unique_ptr<Baseline> thrust_pipeline(int births_per_step) {
  return std::make_unique<ThrustPipeline>(births_per_step);
}

}  // namespace spindrift::baselines
