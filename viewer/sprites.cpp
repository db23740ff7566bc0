#include "viewer/sprites.h"

namespace spindrift::viewer {
namespace {

constexpr int kSpritesInInstance = 256;

/// Two triangles for each sprite of an instance.
GlObject make_corners() {
  std::vector<uint16_t> indices;
  for (int sprite = 0; sprite < kSpritesInInstance; ++sprite) {
    for (const int corner : {0, 1, 2, 2, 1, 3}) indices.push_back(4 * sprite + corner);
  }
  return make_buffer<uint16_t>(indices);
}

}  // namespace

Sprites::Sprites(Simulation& simulation, const SpriteTables& tables, bool try_interop)
    : has_spheres_(tables.has_spheres),
      sprites_(simulation, try_interop, GL_MAP_WRITE_BIT),
      atlas_(tables.atlas),
      program_(make_program({"portable.glsl", "record_bits.glsl", "camera.glsl", "atlas.glsl", "sprite.glsl"},
                            {"TRAITS " + std::to_string(tables.traits), has_spheres_ ? "SPHERES" : "NO_SPHERES",
                             simulation.scene().draws_meshes() ? "BEHIND_MESHES" : "UNHIDDEN"})),
      materials_(make_buffer(tables.materials)),
      corners_(make_corners()),
      vertex_array_(make_vertex_array()) {
  glVertexArrayElementBuffer(vertex_array_, corners_);
}

void Sprites::draw(const SpriteList& list) {
  if (list.sprites.empty()) return;
  sprites_.copy_in(list.sprites);
  if (lighting_ == 0) lighting_ = make_buffer(list.lighting.size(), nullptr, GL_DYNAMIC_STORAGE_BIT);
  glNamedBufferSubData(lighting_, 0, std::ssize(list.lighting), list.lighting.data());
  glUseProgram(program_);
  glBindVertexArray(vertex_array_);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, materials_);
  glBindBufferBase(GL_UNIFORM_BUFFER, 2, lighting_);
  atlas_.bind();
  if (has_spheres_) {
    glDepthMask(GL_TRUE);
    glClearDepth(1);
    glClear(GL_DEPTH_BUFFER_BIT);
    glDepthFunc(GL_LEQUAL);
    glEnable(GL_DEPTH_TEST);
  }
  // Fits the smallest storage block size that OpenGL guarantees, and meets the strictest alignment that it may require.
  constexpr int64_t kPieceBytes =
      (int64_t{1} << 27) / (256 * SpriteList::kSpriteBytes) * 256 * SpriteList::kSpriteBytes;
  for (int64_t done = 0; done < std::ssize(list.sprites); done += kPieceBytes) {
    const int64_t bytes = std::min(kPieceBytes, std::ssize(list.sprites) - done);
    const auto count = static_cast<int>(bytes / SpriteList::kSpriteBytes);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, sprites_.buffer(), done, bytes);
    glUniform2i(0, kSpritesInInstance, count);
    glDrawElementsInstanced(GL_TRIANGLES, 6 * kSpritesInInstance, GL_UNSIGNED_SHORT, nullptr,
                            (count + kSpritesInInstance - 1) / kSpritesInInstance);
  }
  glDisable(GL_DEPTH_TEST);
}

}  // namespace spindrift::viewer
