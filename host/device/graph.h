#pragma once

#include "kernels/device/device.h"

struct CUgraphExec_st;

namespace spindrift {

/// Launches that are recorded once and enqueued many times: a CUDA graph, or on the CPU the function itself.
class Graph {
 public:
  /// `launches` must only enqueue work, and the same work on every call.
  Graph(kernels::Device& device, std::function<void()> launches);

  void replay();

 private:
  kernels::Device& device_;
  std::function<void()> launches_;
  std::shared_ptr<CUgraphExec_st> executable_;
};

/// Whether the caller is capturing the device's stream.
bool is_captured(kernels::Device& device);

}  // namespace spindrift
