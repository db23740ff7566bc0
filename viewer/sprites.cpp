#include "viewer/sprites.h"

#include "spindrift/color.h"

namespace spindrift::viewer {
namespace {

/// As in shaders/sprite.glsl.
struct Material {
  glm::vec4 peak_color;
  glm::vec3 color_add;
  float aspect;
  Atlas::Entry sheet;
  int frames_played;
  int blend;
  int align;
  float stretch;
};

/// Two triangles for each slot of a batch. Each batch is an instance.
GlObject make_corners(int slots) {
  std::vector<uint16_t> indices;
  for (int slot = 0; slot < slots; ++slot) {
    for (const int corner : {0, 1, 2, 2, 1, 3}) indices.push_back(4 * slot + corner);
  }
  return make_buffer<uint16_t>(indices);
}

}  // namespace

void for_each_piece(GLuint records, const FrameLayout& layout, const DrawGroup& group,
                    const std::function<void(int batches)>& draw_batches) {
  const auto batch_bytes = static_cast<int64_t>(layout.batch_bytes());
  const int64_t most = std::min<int64_t>(gl_limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE), 1 << 30) / batch_bytes;
  glUniform3i(0, layout.header_words, layout.batch_size, static_cast<int>(batch_bytes / 4));
  for (int64_t done = 0; done < group.batches; done += most) {
    const int64_t batches = std::min(most, group.batches - done);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, records, (group.first_batch + done) * batch_bytes,
                      batches * batch_bytes);
    draw_batches(static_cast<int>(batches));
  }
}

Sprites::Sprites(const Scene& scene, const FrameLayout& layout) : Sprites(scene, layout, load_sprite_sheets(scene)) {}

Sprites::Sprites(const Scene& scene, const FrameLayout& layout, const SpriteSheets& sheets)
    : layout_(layout),
      atlas_(sheets.sheets),
      program_(make_program({"camera.glsl", "records.glsl", "atlas.glsl", "occlusion.glsl", "sprite.glsl"},
                            {scene.draws_meshes() ? "BEHIND_MESHES" : "UNHIDDEN"})),
      corners_(make_corners(layout.batch_size)),
      vertex_array_(make_vertex_array()) {
  glVertexArrayElementBuffer(vertex_array_, corners_);
  std::vector<Material> materials;
  for (size_t index = 0; index < scene.emitters.size(); ++index) {
    const Emitter& emitter = scene.emitters[index];
    const size_t sheet = sheets.of_emitter[index];
    materials.push_back({peak_color(emitter) * glm::vec4(vec3(emitter.intensity), 1),
                         vec3(to_linear(emitter.color_add)) * emitter.intensity, sheets.sheets[sheet].aspect,
                         atlas_.entry(sheet), emitter.flipbook.value_or(Flipbook{}).length(),
                         static_cast<int>(emitter.blend), static_cast<int>(emitter.align), emitter.stretch});
  }
  materials_ = make_buffer<Material>(materials);
}

void Sprites::draw(GLuint records) const {
  glUseProgram(program_);
  glBindVertexArray(vertex_array_);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, materials_);
  atlas_.bind();
  for_each_piece(records, layout_, layout_.sprites, [this](int batches) {
    glDrawElementsInstanced(GL_TRIANGLES, 6 * layout_.batch_size, GL_UNSIGNED_SHORT, nullptr, batches);
  });
}

}  // namespace spindrift::viewer
