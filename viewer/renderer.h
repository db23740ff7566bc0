#pragma once

#include "viewer/backgrounds.h"
#include "viewer/canvas.h"
#include "viewer/meshes.h"
#include "viewer/shared_buffer.h"
#include "viewer/sprites.h"
#include "viewer/view.h"

namespace spindrift::viewer {

/// Draws a simulation in the current OpenGL context. A window and a file get the same picture from it.
class Renderer {
 public:
  /// `notify` is told of any texture of a mesh file that cannot be decoded.
  explicit Renderer(Simulation& simulation, bool try_interop = true, const Notify& notify = [](const std::string&) {});

  /// Takes the simulation to `time`, and draws it on the canvas.
  void draw(double time, glm::ivec2 size, const Orbit& orbit = {});

  const Canvas& canvas() const { return canvas_; }
  /// That of the last picture.
  const View& view() const { return view_; }
  const SharedBuffer& frames() const { return frames_; }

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
