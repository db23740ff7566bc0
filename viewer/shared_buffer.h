#pragma once

#include <functional>

#include "spindrift/simulation.h"
#include "viewer/gl.h"

struct cudaGraphicsResource;

namespace spindrift::viewer {

/// An OpenGL buffer that a simulation's device reads or writes. CUDA works straight on it where the two can share
/// memory, and otherwise it is copied.
class SharedBuffer {
 public:
  struct Run {
    size_t first_byte;
    size_t bytes;
  };
  using Use = std::function<void(std::span<std::byte>)>;

  /// `access` is the device's: GL_MAP_READ_BIT or GL_MAP_WRITE_BIT.
  SharedBuffer(Simulation& simulation, bool try_interop, GLbitfield access, size_t bytes = 0);

  GLuint buffer() const { return buffer_; }
  bool is_shared() const { return resource_ != nullptr; }
  /// Why CUDA would not share, if it was asked.
  const std::string& refusal() const { return refusal_; }

  /// Growing replaces the buffer with a new, empty one.
  void reserve(size_t bytes);
  /// From the device's memory, to the start of the buffer.
  void copy_in(std::span<const std::byte> contents);
  /// Calls `write` with device memory for a frame. Afterwards the buffer holds at least the ranges listed in `changes`.
  void fill(const std::vector<Run>& changes, const Use& write);
  /// Calls `use` with the buffer's contents: on the device if it is shared, and otherwise on the host.
  void lend(const Use& use);

 private:
  void allocate(size_t bytes);
  void download(std::span<const std::byte> contents, size_t first_byte);
  void map_on_host(Run run, GLbitfield access, const Use& use);

  Simulation& simulation_;
  bool try_interop_;
  GLbitfield access_;
  size_t bytes_ = 0;
  GlObject buffer_;
  std::shared_ptr<cudaGraphicsResource> resource_;
  std::string refusal_;
};

/// The CUDA device that drives the current OpenGL context, if one does.
std::optional<int> cuda_device_of_context();

}  // namespace spindrift::viewer
