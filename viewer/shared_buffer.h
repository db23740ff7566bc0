#pragma once

#include <functional>

#include "spindrift/simulation.h"
#include "viewer/gl.h"

struct cudaGraphicsResource;

namespace spindrift::viewer {

/// The OpenGL buffer that a simulation writes its frames to. CUDA writes straight into it where the two
/// can share memory, and otherwise each frame is copied.
class SharedBuffer {
 public:
  struct Run {
    size_t first_byte;
    size_t bytes;
  };
  using Write = std::function<void(std::span<std::byte>)>;

  SharedBuffer(Simulation& simulation, bool try_interop);
  SharedBuffer(const SharedBuffer&) = delete;
  SharedBuffer& operator=(const SharedBuffer&) = delete;
  ~SharedBuffer();

  GLuint buffer() const { return buffer_; }
  bool is_shared() const { return resource_ != nullptr; }
  /// Why CUDA would not share, if it was asked.
  const std::string& refusal() const { return refusal_; }

  /// Calls `write` with memory on the simulation's device. The buffer then holds what it wrote in `changes`.
  void fill(const std::vector<Run>& changes, const Write& write);

 private:
  void fill_by_copy(const std::vector<Run>& changes, const Write& write);

  Simulation& simulation_;
  GlObject buffer_;
  cudaGraphicsResource* resource_ = nullptr;
  std::string refusal_;
};

/// The CUDA device that drives the current OpenGL context, if one does.
std::optional<int> cuda_device_of_context();

}  // namespace spindrift::viewer
