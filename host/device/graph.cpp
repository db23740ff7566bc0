#include "host/device/graph.h"

#include <utility>

#if SPINDRIFT_HAS_CUDA
#include "kernels/device/cuda/check.h"
#endif

namespace spindrift {
namespace {

using Executable = std::shared_ptr<CUgraphExec_st>;
using Launches = std::function<void()>;

Executable record(const kernels::cpu::Queue& /*queue*/, const Launches& /*launches*/) { return {}; }
void launch(const kernels::cpu::Queue& /*queue*/, const Launches& launches, const Executable& /*graph*/) { launches(); }
bool is_captured(const kernels::cpu::Queue& /*queue*/) { return false; }

#if SPINDRIFT_HAS_CUDA
using kernels::cuda::check;

/// Captures on a temporary stream, since the default stream cannot be captured.
Executable record(kernels::cuda::Queue& queue, const Launches& launches) {
  check(cudaSetDevice(queue.ordinal), "select the device");
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  const auto restore = [&queue, own = std::exchange(queue.stream, stream)](cudaStream_t capturing) {
    queue.stream = own;
    cudaStreamDestroy(capturing);
  };
  const std::unique_ptr<CUstream_st, decltype(restore)> guard(stream, restore);

  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed), "begin a graph");
  launches();
  cudaGraph_t captured = nullptr;
  check(cudaStreamEndCapture(stream, &captured), "end a graph");
  const std::shared_ptr<CUgraph_st> graph(captured, &cudaGraphDestroy);
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, captured, 0), "prepare a graph");
  return {executable, &cudaGraphExecDestroy};
}

void launch(const kernels::cuda::Queue& queue, const Launches& /*launches*/, const Executable& graph) {
  check(cudaSetDevice(queue.ordinal), "select the device");
  check(cudaGraphLaunch(graph.get(), queue.stream), "launch a graph");
}

bool is_captured(const kernels::cuda::Queue& queue) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  if (queue.stream != nullptr) check(cudaStreamIsCapturing(queue.stream, &status), "ask about a stream");
  return status != cudaStreamCaptureStatusNone;
}
#endif

}  // namespace

Graph::Graph(kernels::Device& device, std::function<void()> launches)
    : device_(device), launches_(std::move(launches)) {
  device_.on_either([this](auto&& queue) { executable_ = record(queue, launches_); });
}

void Graph::replay() {
  device_.on_either([this](const auto& queue) { launch(queue, launches_, executable_); });
}

bool is_captured(kernels::Device& device) {
  bool captured = false;
  device.on_either([&](const auto& queue) { captured = is_captured(queue); });
  return captured;
}

}  // namespace spindrift
