#pragma once

#include <map>

#include "spindrift/file_cache.h"
#include "spindrift/surfaces.h"
#include "viewer/atlas.h"

namespace spindrift::viewer {

/// What meshes need in OpenGL's memory, each made on first use and then shared.
class MeshResources {
 public:
  struct Pixels {
    GlObject texture;
    std::optional<Atlas> cells;  // in place of the texture, for a flipbook
    bool translucent = false;
  };

  explicit MeshResources(FileCache cache) : cache_(std::move(cache)) {}

  /// With attributes 0 to 3 of shaders/surface.glsl, and the triangles.
  GlObject make_vertex_array_of(const Geometry& geometry);
  /// Null if there is no texture, or it is left out.
  const Pixels* pixels(const std::optional<Texture>& texture, const std::optional<Flipbook>& book = {});
  GLuint sampler(std::array<Wrap, 2> wrap);
  /// `placer` is the file that puts the vertices in the world.
  GLuint program(std::string_view placer, const std::vector<std::string_view>& macros);

 private:
  struct Buffers {
    GlObject vertices;
    GlObject triangles;
  };

  FileCache cache_;
  std::map<const Geometry*, Buffers> buffers_;
  std::map<std::string, std::shared_ptr<const std::optional<Pixels>>> pixels_;
  std::map<std::array<Wrap, 2>, GlObject> samplers_;
  std::map<std::pair<std::string_view, std::vector<std::string_view>>, GlObject> programs_;
};

/// Feeds a shader's attribute of `floats` components from a buffer.
void attach_floats(GLuint vertex_array, GLuint location, int floats, GLuint buffer, size_t first_byte, size_t stride);

}  // namespace spindrift::viewer
