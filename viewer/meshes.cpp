#include "viewer/meshes.h"

#include <algorithm>

#include "spindrift/animation.h"
#include "spindrift/color.h"

namespace spindrift::viewer {
namespace {

constexpr float kSolidAlpha = 0.998F;
constexpr float kAnyAlpha = 2;

/// As in shaders/instance_counts.glsl.
struct Command {
  GLuint indices, instances, first_index, base_vertex, batch;
};

/// Passes the batch number to the shader. OpenGL 4.5 has no gl_BaseInstance, but an instanced attribute that never
/// advances is read at the base instance.
void attach_batch_number(GLuint vertex_array, GLuint commands, int batch_size) {
  constexpr GLuint kLocation = 4;
  glEnableVertexArrayAttrib(vertex_array, kLocation);
  glVertexArrayAttribIFormat(vertex_array, kLocation, 1, GL_INT, offsetof(Command, batch));
  glVertexArrayVertexBuffer(vertex_array, kLocation, commands, 0, sizeof(Command));
  glVertexArrayBindingDivisor(vertex_array, kLocation, batch_size);
}

/// Binds a group's batches and calls `draw_batches(count)`, in several pieces if they do not fit in one binding.
void for_each_piece(GLuint records, const FrameLayout& layout, const DrawGroup& group, auto draw_batches) {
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

void apply(const MeshLook& look, SurfaceBlock& block) {
  block.to_world = look.to_world;
  block.snow_direction = look.snow_direction;
  block.snow_level = look.snow_level;
  block.snow_color = look.snow_color;
  block.snow_wetness = look.snow_wetness;
  block.frames = {look.frame, look.next_frame};
  block.frame_blend = look.blend;
}

void apply(const Light& light, double time, SurfaceBlock& block) {
  const glm::dvec3 direction = value_at(light.direction, time);
  block.to_light = direction / std::max(glm::length(direction), 1e-300);
  block.light_color = to_linear(light.color) * value_at(light.intensity, time);
  block.ambient = to_linear(light.ambient_color) * light.ambient;
}

}  // namespace

Meshes::Meshes(const Scene& scene, const FrameLayout& layout, const Notify& notify, const FileCache& cache)
    : scene_(scene),
      layout_(layout),
      resources_(cache),
      block_(make_buffer(sizeof(SurfaceBlock), nullptr, GL_DYNAMIC_STORAGE_BIT)) {
  for (size_t mesh = 0; mesh < scene.meshes.size(); ++mesh) {
    meshes_.push_back(model_of_mesh(scene, mesh, layout, resources_, notify));
  }
  if (layout.mesh_particles.empty()) return;
  count_instances_ = make_compute_program("instance_counts.glsl");
  for (const MeshParticles& particles : layout.mesh_particles)
    particles_.push_back(model_of_emitter(scene, particles.emitter, resources_, notify));
}

void Meshes::attach(GLuint frames) {
  frames_ = frames;
  for (const DeformedMesh& place : layout_.meshes) attach_deformed_vertices(meshes_[place.mesh], place, frames);
  if (particles_.empty()) return;
  commands_ = make_buffer(layout_.record_bytes / layout_.batch_bytes() * sizeof(Command), nullptr);
  for (const Model& model : particles_) attach_batch_number(model.vertex_array, commands_, layout_.batch_size);
}

float Meshes::reach_at(double time, float view_height) const {
  float reach = 0;
  for (size_t index = 0; index < meshes_.size(); ++index) {
    const Mesh& mesh = scene_.meshes[index];
    const glm::mat4 to_world = look_of(mesh, time, scene_.simulation.seed).to_world;
    float farthest = glm::length(vec3(to_world[3]));
    for (int axis = 0; axis < 3; ++axis) farthest += glm::length(to_world[axis]) * meshes_[index].extent[axis];
    if (mesh.snow) farthest += 3 * value_at(mesh.snow->depth, time);  // its swelling, and a drift
    reach = std::max({reach, farthest, mesh.black_hole ? glm::length(value_at(mesh.black_hole->position, time)) : 0});
  }
  if (particles_.empty()) return reach;
  constexpr float kMarginInViewHeights = 50;
  for (const Emitter& emitter : scene_.emitters) reach = std::max(reach, glm::length(value_at(emitter.position, time)));
  return reach + kMarginInViewHeights * view_height;
}

std::vector<Meshes::Call> Meshes::calls_at(double time, const View& view) const {
  std::vector<Call> calls;
  const auto depth_of = [&](vec3 point) { return glm::dot(point - view.origin(), view.forward()); };
  for (size_t index = 0; index < meshes_.size(); ++index) {
    const MeshLook look = look_of(scene_.meshes[index], time, scene_.simulation.seed);
    for (const Model::Part& part : meshes_[index].parts) {
      calls.push_back(
          {&meshes_[index], &part, nullptr, part.block, depth_of(look.to_world * glm::vec4(part.centre, 1))});
      apply(look, calls.back().block);
    }
  }
  for (size_t index = 0; index < particles_.size(); ++index) {
    const auto& [emitter, records] = layout_.mesh_particles[index];
    const float depth = depth_of(value_at(scene_.emitters[emitter].position, time));
    for (const Model::Part& part : particles_[index].parts) {
      calls.push_back({&particles_[index], &part, &records, part.block, depth});
    }
  }
  for (Call& call : calls) {
    if (call.part->lit) apply(scene_.light, time, call.block);
  }
  return calls;
}

void Meshes::draw(double time, const View& view, glm::ivec2 size, GLuint picture) {
  std::vector<Call> calls = calls_at(time, view);
  canvas_.begin(size, view.ortho_height <= 0);
  glBindBufferBase(GL_UNIFORM_BUFFER, 1, block_);
  for (const Call& call : calls) {
    if (call.part->has_solid_pixels)
      issue(call, {call.part->has_translucent_pixels ? kSolidAlpha : -kAnyAlpha, kAnyAlpha});
  }

  std::erase_if(calls, [](const Call& call) { return !call.part->has_translucent_pixels; });
  std::ranges::stable_sort(calls, std::greater(), &Call::depth);
  glDepthMask(GL_FALSE);
  for (const Call& call : calls) {
    const vec2 kept_alphas(-kAnyAlpha, call.part->has_solid_pixels ? kSolidAlpha : kAnyAlpha);
    // Triangles are not sorted, but a mesh's far side can still go first.
    const bool draws_sides_apart = call.part->two_sided && call.particles == nullptr;
    if (draws_sides_apart) issue(call, kept_alphas, GL_FRONT);
    issue(call, kept_alphas, draws_sides_apart ? GL_BACK : GL_NONE);
  }
  glDisable(GL_CULL_FACE);
  canvas_.finish(picture);
}

void Meshes::issue(Call call, vec2 kept_alphas, GLenum culled) const {
  const Model::Part& part = *call.part;
  call.block.kept_alphas = kept_alphas;
  glNamedBufferSubData(block_, 0, sizeof(call.block), &call.block);
  (part.two_sided && culled == GL_NONE ? glDisable : glEnable)(GL_CULL_FACE);
  glCullFace(culled == GL_FRONT ? GL_FRONT : GL_BACK);
  glFrontFace(glm::determinant(glm::mat3(call.block.to_world)) < 0 ? GL_CW : GL_CCW);
  glUseProgram(part.program);
  glBindVertexArray(call.model->vertex_array);
  for (const auto& [unit, pixels] : {std::pair(1, part.image), std::pair(2, part.normal_map)}) {
    if (pixels == nullptr) continue;
    if (pixels->cells) pixels->cells->bind();
    glBindTextureUnit(unit, pixels->texture);
    glBindSampler(unit, part.sampler);
  }
  if (call.particles != nullptr) return draw_instances(part, *call.particles);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
  const auto* first = reinterpret_cast<const void*>(part.first_index * sizeof(GLuint));
  glDrawElements(GL_TRIANGLES, part.indices, GL_UNSIGNED_INT, first);
}

void Meshes::draw_instances(const Model::Part& part, const DrawGroup& group) const {
  constexpr int kBatchesInGroup = 64;
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 3, commands_);
  glBindBuffer(GL_DRAW_INDIRECT_BUFFER, commands_);
  for_each_piece(frames_, layout_, group, [&](int batches) {
    glUseProgram(count_instances_);
    glUniform2ui(0, batches, layout_.batch_bytes() / sizeof(uint32_t));
    glUniform2ui(1, part.first_index, part.indices);
    glDispatchCompute((batches + kBatchesInGroup - 1) / kBatchesInGroup, 1, 1);
    glMemoryBarrier(GL_COMMAND_BARRIER_BIT | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT);
    glUseProgram(part.program);
    glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, nullptr, batches, 0);
  });
}

}  // namespace spindrift::viewer
