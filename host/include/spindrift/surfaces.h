// How meshes and backgrounds are painted: the scene's keys, laid over what a mesh's file says.
#pragma once

#include <functional>

#include "spindrift/scene.h"
#include "spindrift/sheet.h"

namespace spindrift {

/// An image that is decoded on request, so that a model's many are never all in memory at once.
struct Texture {
  std::string identity;  // equal for textures that have the same pixels
  /// If decoding fails, throws InputError for an image that the scene names. For one that a mesh file names, it gives a
  /// notice and returns nothing.
  std::function<std::optional<Image>()> load;
  std::optional<std::filesystem::path> file{};  // if `load` reads one
};

struct Surface {
  size_t first_triangle = 0;
  size_t triangles = 0;
  glm::vec4 color{1};  // linear; the scene's own tint comes on top
  std::optional<Texture> image;
  std::optional<Texture> normal_map;
  std::array<Wrap, 2> wrap{};
  bool lit = true;
  bool two_sided = true;
  bool additive = false;
  /// Set where the surface is all or nothing, either side of this alpha.
  std::optional<float> alpha_cutoff;
};

using Notify = std::function<void(const std::string&)>;

/// The surfaces of the mesh, or of the emitter's mesh particles, at this index in a loaded scene. The scene must
/// outlive them.
std::vector<Surface> surfaces_of_mesh(const Scene& scene, size_t mesh, const Notify& notify);
std::vector<Surface> surfaces_of_emitter(const Scene& scene, size_t emitter, const Notify& notify);
/// Of the mesh that an emitter gives birth on.
std::vector<Surface> surfaces_of_shape(const Scene& scene, size_t emitter, const Notify& notify);

/// Throws InputError, with the key that names the image.
Image load_background(const Scene& scene, size_t layer);

/// Decodes every image of the meshes and backgrounds, to find the errors that drawing would hit. It also warns of snow
/// that is deeper than its mesh is wide.
void check_surfaces(const Scene& scene, const Notify& notify);

}  // namespace spindrift
