#pragma once

#include "viewer/canvas.h"
#include "viewer/shared_buffer.h"
#include "viewer/sprites.h"
#include "viewer/view.h"

namespace spindrift::viewer {

/// Draws a simulation in the current OpenGL context. A window and a file get the same picture from it.
class Renderer {
 public:
  explicit Renderer(Simulation& simulation, bool try_interop = true);

  /// Takes the simulation to `time`, and draws it on the canvas.
  void draw(double time, glm::ivec2 size, const Orbit& orbit = {});

  const Canvas& canvas() const { return canvas_; }
  /// That of the last picture.
  const View& view() const { return view_; }
  const SharedBuffer& frames() const { return frames_; }

 private:
  Simulation& simulation_;
  SceneCamera camera_;
  Sprites sprites_;
  SharedBuffer frames_;
  GlObject camera_block_;
  Canvas canvas_;
  View view_;
};

}  // namespace spindrift::viewer
