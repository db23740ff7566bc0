// Meshes and emitters of mesh particles, made ready to draw.
#pragma once

#include "spindrift/frame.h"
#include "viewer/mesh_resources.h"
#include "viewer/surface_block.h"

namespace spindrift::viewer {

struct Model {
  /// Triangles that one call draws.
  struct Part {
    GLuint first_index;
    GLuint indices;
    GLuint program;
    GLuint sampler;
    const MeshResources::Pixels* image;
    const MeshResources::Pixels* normal_map;
    SurfaceBlock block;  // without what changes with time
    bool lit;
    bool two_sided;
    bool has_solid_pixels;
    bool has_translucent_pixels;
    vec3 centre;  // in the mesh's own space
  };

  GlObject vertex_array;
  std::vector<Part> parts;
  vec3 extent{0};  // from its own origin, along each axis
};

Model model_of_mesh(const Scene& scene, size_t mesh, const FrameLayout& layout, MeshResources& resources,
                    const Notify& notify);
/// `frames` is the buffer that the simulation writes.
void attach_deformed_vertices(const Model& model, const DeformedMesh& place, GLuint frames);
Model model_of_emitter(const Scene& scene, size_t emitter, MeshResources& resources, const Notify& notify);

}  // namespace spindrift::viewer
