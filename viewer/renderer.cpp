#include "viewer/renderer.h"

#include "spindrift/color.h"

namespace spindrift::viewer {
namespace {

/// As in shaders/camera.glsl.
struct alignas(16) CameraBlock {
  glm::mat4 world_to_eye;
  glm::mat4 projection;
  glm::vec2 viewport;
};

}  // namespace

Renderer::Renderer(Simulation& simulation, const RenderOptions& options)
    : simulation_(simulation),
      camera_(simulation.scene()),
      sprites_(simulation.scene(), simulation.frame_layout()),
      frames_(simulation, options.try_interop),
      backgrounds_(simulation.scene()),
      camera_block_(make_buffer(sizeof(CameraBlock), nullptr, GL_DYNAMIC_STORAGE_BIT)) {
  const Scene& scene = simulation.scene();
  if (scene.draws_meshes()) meshes_.emplace(scene, simulation.frame_layout(), frames_.buffer(), options.notify);
}

std::vector<SharedBuffer::Run> Renderer::changes_at(double time) const {
  std::vector<SharedBuffer::Run> changes{{0, simulation_.frame_layout().record_bytes}};
  for (const DeformedMesh& place : simulation_.frame_layout().meshes) {
    if (last_time_ && !moves_between(simulation_.scene().meshes[place.mesh], *last_time_, time)) continue;
    changes.push_back({place.first_byte, place.bytes()});
  }
  return changes;
}

void Renderer::draw(double time, glm::ivec2 size, const Orbit& orbit) {
  draw(time, size, orbit.apply(camera_.at(time, static_cast<float>(size.x) / static_cast<float>(size.y))));
}

void Renderer::draw(double time, glm::ivec2 size, const View& view) {
  const float aspect = static_cast<float>(size.x) / static_cast<float>(size.y);
  view_ = view;
  frames_.fill(changes_at(time), [&](std::span<std::byte> memory) {
    simulation_.advance_to(time, {memory, view_.eye, view_.forward(), last_time_});
  });
  last_time_ = time;

  const CameraBlock camera{view_.world_to_eye(), view_.projection(aspect), size};
  glNamedBufferSubData(camera_block_, 0, sizeof(camera), &camera);
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, camera_block_);
  const glm::vec4 ground = to_linear(simulation_.scene().render.clear_color);
  canvas_.begin(size, {vec3(ground) * ground.a, ground.a});
  backgrounds_.draw(time);
  if (meshes_) meshes_->draw(time, view_, size, canvas_.framebuffer());
  sprites_.draw(frames_.buffer());
  check_gl("draw the scene");
}

}  // namespace spindrift::viewer
