#include "viewer/mesh_resources.h"

#include <algorithm>

#include "viewer/textures.h"

namespace spindrift::viewer {
namespace {

template <class Map>
auto& made_once(Map& made, const typename Map::key_type& key, auto make) {
  const auto found = made.find(key);
  return found != made.end() ? found->second : made.emplace(key, make()).first->second;
}

}  // namespace

void attach_floats(GLuint vertex_array, GLuint location, int floats, GLuint buffer, size_t first_byte, size_t stride) {
  glEnableVertexArrayAttrib(vertex_array, location);
  glVertexArrayAttribFormat(vertex_array, location, floats, GL_FLOAT, GL_FALSE, 0);
  glVertexArrayVertexBuffer(vertex_array, location, buffer, static_cast<GLintptr>(first_byte),
                            static_cast<GLsizei>(stride));
}

GlObject MeshResources::make_vertex_array_of(const Geometry& geometry) {
  const Buffers& buffers = made_once(buffers_, &geometry, [&] {
    return Buffers{make_buffer<Vertex>(geometry.vertices), make_buffer<glm::uvec3>(geometry.triangles)};
  });
  GlObject array = make_vertex_array();
  glVertexArrayElementBuffer(array, buffers.triangles);
  attach_floats(array, 0, 3, buffers.vertices, offsetof(Vertex, position), sizeof(Vertex));
  attach_floats(array, 1, 3, buffers.vertices, offsetof(Vertex, normal), sizeof(Vertex));
  attach_floats(array, 2, 2, buffers.vertices, offsetof(Vertex, uv), sizeof(Vertex));
  attach_floats(array, 3, 4, buffers.vertices, offsetof(Vertex, color), sizeof(Vertex));
  return array;
}

const MeshResources::Pixels* MeshResources::pixels(const std::optional<Texture>& texture,
                                                   const std::optional<Flipbook>& book) {
  if (!texture) return nullptr;
  const auto upload = [&]() -> std::optional<Pixels> {
    const std::optional<Image> image = texture->load();
    if (!image) return std::nullopt;
    const bool translucent = std::ranges::any_of(image->pixels, [](glm::vec4 pixel) { return pixel.a < 1; });
    if (!book) return Pixels{upload_image(*image), std::nullopt, translucent};
    return Pixels{{}, Atlas(pack_sheets(std::array{cut_sheet(*image, *book)})), translucent};
  };
  const std::string cut = book ? SheetRecipe{.book = *book}.identity() : "";
  const std::string recipe = cut + "\n" + texture->identity;
  const auto& made = *made_once(pixels_, recipe, [&] {
    return cache_.get(recipe, {texture->file, book ? book->motion_vectors : std::nullopt}, upload);
  });
  return made ? &*made : nullptr;
}

GLuint MeshResources::sampler(std::array<Wrap, 2> wrap) {
  return made_once(samplers_, wrap, [&] { return make_sampler(wrap); });
}

GLuint MeshResources::program(std::string_view placer, const std::vector<std::string_view>& macros) {
  return made_once(programs_, {placer, macros}, [&] {
    return make_program(
        {"portable.glsl", "record_bits.glsl", "camera.glsl", "records.glsl", "atlas.glsl", "surface.glsl", placer},
        macros);
  });
}

}  // namespace spindrift::viewer
