#pragma once

#include <functional>

#include "spindrift/frame.h"
#include "spindrift/scene.h"
#include "viewer/atlas.h"

namespace spindrift::viewer {

/// Draws batches of records straight from the buffer that the simulation wrote. `draw_batches` is called with a
/// number of them once they are bound, more than once if they are more than one binding may hold.
void for_each_piece(GLuint records, const FrameLayout& layout, const DrawGroup& group,
                    const std::function<void(int batches)>& draw_batches);

/// Draws all of a scene's sprites, in the order that they are given.
class Sprites {
 public:
  Sprites(const Scene& scene, const FrameLayout& layout);

  void draw(GLuint records) const;

 private:
  Sprites(const Scene& scene, const FrameLayout& layout, const SpriteSheets& sheets);

  FrameLayout layout_;
  Atlas atlas_;
  GlObject program_;
  GlObject materials_;
  GlObject corners_;
  GlObject vertex_array_;
};

}  // namespace spindrift::viewer
