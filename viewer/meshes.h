#pragma once

#include "spindrift/view.h"
#include "viewer/mesh_canvas.h"
#include "viewer/models.h"

namespace spindrift::viewer {

/// Draws a scene's meshes and mesh particles: first every solid pixel, which sets the depth, and then the
/// translucent ones from far to near.
class Meshes {
 public:
  Meshes(const Scene& scene, const FrameLayout& layout, const Notify& notify, const FileCache& cache);

  /// Call this before the first picture, and whenever the layout has changed. `frames` is the buffer that the
  /// simulation writes.
  void attach(GLuint frames);

  /// No vertex of the scene's meshes is farther than this from the world's origin. Mesh particles may be anywhere, so
  /// they are given a wide margin round their emitters.
  float reach_at(double time, float view_height) const;
  /// Over the framebuffer `picture`.
  void draw(double time, const View& view, glm::ivec2 size, GLuint picture);

 private:
  /// One draw call: a part of a model, with its uniforms for this frame.
  struct Call {
    const Model* model;
    const Model::Part* part;
    const DrawGroup* particles;  // null for a mesh
    SurfaceBlock block;
    float depth;
  };

  std::vector<Call> calls_at(double time, const View& view) const;
  void issue(Call call, vec2 kept_alphas, GLenum culled = GL_NONE) const;
  void draw_instances(const Model::Part& part, const DrawGroup& group) const;

  const Scene& scene_;
  const FrameLayout& layout_;
  GLuint frames_ = 0;
  MeshResources resources_;
  std::vector<Model> meshes_;
  std::vector<Model> particles_;  // as the layout lists them
  GlObject block_;
  GlObject commands_;
  GlObject count_instances_;
  MeshCanvas canvas_;
};

}  // namespace spindrift::viewer
