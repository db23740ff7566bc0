#pragma once

#include "spindrift/view.h"
#include "viewer/backgrounds.h"
#include "viewer/canvas.h"
#include "viewer/meshes.h"
#include "viewer/shared_buffer.h"
#include "viewer/sprites.h"

namespace spindrift::viewer {

enum class SpritePath : uint8_t { automatic, gl, compute };

struct RenderOptions {
  bool try_interop = true;
  SpritePath sprites = SpritePath::automatic;
  /// Is told of any texture of a mesh file that cannot be decoded.
  Notify notify = [](const std::string&) {};
};

/// Draws a simulation in the current OpenGL context. A window and a file get the same picture from it.
class Renderer {
 public:
  explicit Renderer(Simulation& simulation, const RenderOptions& options = {});

  /// Takes the simulation to `time`, and draws it through the scene's camera.
  void draw(double time, glm::ivec2 size, const Orbit& orbit = {});
  void draw(double time, glm::ivec2 size, const View& view);

  // The last picture.
  void show_in_window() { canvas_.show_in_window(); }
  Picture picture() { return canvas_.picture(); }
  Image image() { return canvas_.image(); }
  const View& view() const { return view_; }

  bool is_shared() const { return frames_.is_shared(); }
  /// Why CUDA would not share memory with OpenGL, if it was asked.
  const std::string& refusal() const { return frames_.refusal(); }
  SpritePath sprite_path() const { return SpritePath::gl; }

 private:
  /// The parts of the frame at `time` that may differ from the last one.
  std::vector<SharedBuffer::Run> changes_at(double time) const;

  Simulation& simulation_;
  SceneCamera camera_;
  Sprites sprites_;
  SharedBuffer frames_;
  Backgrounds backgrounds_;
  std::optional<Meshes> meshes_;
  GlObject camera_block_;
  Canvas canvas_;
  View view_;
  std::optional<double> last_time_;
};

}  // namespace spindrift::viewer
