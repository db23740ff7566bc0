#pragma once

#include "viewer/backgrounds.h"
#include "viewer/canvas.h"
#include "viewer/meshes.h"
#include "viewer/sprites.h"

namespace spindrift::viewer {

/// All that OpenGL draws of a scene: its backgrounds, its meshes, and its sprites if the painter only lists them.
class Stage {
 public:
  Stage(Simulation& simulation, Painter& painter, bool draws_sprites, bool try_interop, const Notify& notify,
        const FileCache& cache);

  /// Finishes the picture that the painter has begun.
  void draw(double time, const View& view, glm::ivec2 size);

 private:
  /// The parts of this frame that may differ from the last one.
  std::vector<SharedBuffer::Run> changes() const;
  void draw_meshes(double time, const View& view, glm::ivec2 size);

  Simulation& simulation_;
  Painter& painter_;
  SharedBuffer frames_;
  Backgrounds backgrounds_;
  std::optional<Meshes> meshes_;
  std::optional<Sprites> sprites_;
  GlObject camera_block_;
  Canvas canvas_;
  size_t frame_bytes_ = 0;
  std::optional<double> last_time_;
};

}  // namespace spindrift::viewer
