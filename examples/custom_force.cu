// A force of the caller's own in a CUDA kernel, captured in one graph with the step. Thrust then reads the result.

#include <thrust/count.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>

#include <iostream>

#include "updraught.h"

namespace {

void check(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

__global__ void blow(Updraught updraught) {
  const int64_t slot = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (slot < updraught.particles.slots()) updraught(slot);
}

void run(cudaStream_t stream) {
  spindrift::Simulation simulation(spindrift::load_scene("fountain", {"emitter.spray.rate=1e5"}),
                                   {.device = spindrift::DeviceKind::cuda, .stream = stream});
  const spindrift::ParticleView spray = simulation.particles("spray");
  const auto blocks = static_cast<unsigned>((spray.slots() + 255) / 256);

  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  simulation.enqueue_step();
  blow<<<blocks, 256, 0, stream>>>({spray, 1 / 60.0F});
  check(cudaStreamEndCapture(stream, &graph));

  cudaGraphExec_t frame = nullptr;
  check(cudaGraphInstantiate(&frame, graph, 0));
  for (int replay = 0; replay < 120; ++replay) check(cudaGraphLaunch(frame, stream));

  const thrust::counting_iterator<int64_t> first(0);
  const auto aloft = thrust::count_if(thrust::cuda::par.on(stream), first, first + spray.slots(), IsAloft{spray});
  std::cout << aloft << " of " << simulation.census().total.alive << " particles are aloft at " << simulation.time()
            << " s\n";
  check(cudaGraphExecDestroy(frame));
  check(cudaGraphDestroy(graph));
}

}  // namespace

int main() try {
  if (int devices = 0; cudaGetDeviceCount(&devices) != cudaSuccess) throw std::runtime_error("there is no GPU");
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));
  run(stream);
  check(cudaStreamDestroy(stream));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
