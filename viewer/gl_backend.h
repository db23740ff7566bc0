// All that a Renderer asks of OpenGL. It names no type of OpenGL's, so a program can be built with none behind it.
#pragma once

#include "spindrift/painter.h"
#include "spindrift/surfaces.h"

namespace spindrift::viewer {

class GlBackend {
 public:
  virtual ~GlBackend() = default;

  virtual std::string name() const = 0;
  virtual bool is_shared() const = 0;
  /// Why CUDA would not share memory with OpenGL, if it was asked.
  virtual std::string refusal() const = 0;

  /// Loads what `draw` needs of the scene.
  virtual void load(Painter& painter, bool draws_sprites, const Notify& notify, const FileCache& cache) = 0;
  /// Finishes the picture that the painter has begun.
  virtual void draw(double time, const View& view, glm::ivec2 size) = 0;
  /// `pixels` are on the simulation's device.
  virtual void show_in_window(std::span<const std::byte> pixels, glm::ivec2 size) = 0;
};

/// Uses the current context. With none, it opens one if `needed_for` names something to draw, and else returns null.
std::unique_ptr<GlBackend> open_gl_backend(Simulation& simulation, std::string_view needed_for, bool try_interop);

/// A context with no window, which is this thread's for as long as the result lives.
std::shared_ptr<void> open_gl_context(std::string_view needed_for, int cuda_device);

}  // namespace spindrift::viewer
