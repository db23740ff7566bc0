#pragma once

#include "viewer/gl_backend.h"

namespace spindrift::viewer {

enum class SpritePath : uint8_t { automatic, gl, compute };

struct RenderOptions {
  bool try_interop = true;
  SpritePath sprites = SpritePath::automatic;
  /// Is told of any texture of a mesh file that cannot be decoded.
  Notify notify = [](const std::string&) {};
  /// Renderers that have one cache and one OpenGL context decode each image once.
  FileCache cache{};
};

/// Opens the OpenGL context that a Renderer of this scene would, if any, so that it can load while the scene starts.
std::shared_ptr<void> open_context_for(const Scene& scene, SpritePath sprites, int cuda_device);

/// Draws a simulation. A window and a file get the same picture from it. It uses the current OpenGL context, and
/// with none it opens its own, if there is anything for OpenGL to draw.
class Renderer {
 public:
  explicit Renderer(Simulation& simulation, const RenderOptions& options = {});

  /// Takes the simulation to `time`, and draws it through the scene's camera.
  void draw(double time, glm::ivec2 size, const Orbit& orbit = {});
  void draw(double time, glm::ivec2 size, const View& view);

  // The last picture.
  void show_in_window();
  Picture picture(bool keeps_alpha = true) { return painter_.picture(keeps_alpha); }
  Image image() { return painter_.image(); }
  /// Tone maps it as for a window, and waits for the result.
  void tone_map();
  const View& view() const { return view_; }

  /// OpenGL's name for itself, if it is in use.
  const std::optional<std::string>& gl_name() const { return gl_name_; }
  bool is_shared() const { return gl_ && gl_->is_shared(); }
  /// Why CUDA would not share memory with OpenGL, if it was asked.
  std::string refusal() const { return gl_ ? gl_->refusal() : ""; }
  SpritePath sprite_path() const { return sprite_path_; }

 private:
  Simulation& simulation_;
  std::optional<SceneCamera> camera_;  // fitting it runs the scene, so that waits until it is needed
  std::unique_ptr<GlBackend> gl_;
  std::optional<std::string> gl_name_;
  SpritePath sprite_path_;
  bool draws_with_gl_;
  Painter painter_;
  View view_;
  glm::ivec2 size_{0};
};

}  // namespace spindrift::viewer
