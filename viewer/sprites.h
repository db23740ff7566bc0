#pragma once

#include "spindrift/painter.h"
#include "viewer/atlas.h"
#include "viewer/shared_buffer.h"

namespace spindrift::viewer {

/// Draws a list of sprites as OpenGL quads, in the order that they are given.
class Sprites {
 public:
  Sprites(Simulation& simulation, const SpriteTables& tables, bool try_interop);

  void draw(const SpriteList& list);

 private:
  bool has_spheres_;
  SharedBuffer sprites_;
  Atlas atlas_;
  GlObject program_;
  GlObject materials_;
  GlObject lighting_;
  GlObject corners_;
  GlObject vertex_array_;
};

}  // namespace spindrift::viewer
