#include "viewer/stage.h"

#include "spindrift/color.h"

namespace spindrift::viewer {
namespace {

/// As in shaders/camera.glsl.
struct alignas(16) CameraBlock {
  glm::mat4 world_to_eye;
  glm::mat4 projection;
  glm::vec2 viewport;
  float depth_error;
};

}  // namespace

Stage::Stage(Simulation& simulation, Painter& painter, bool draws_sprites, bool try_interop, const Notify& notify,
             const FileCache& cache)
    : simulation_(simulation),
      painter_(painter),
      frames_(simulation, try_interop, GL_MAP_WRITE_BIT),
      backgrounds_(simulation.scene(), cache),
      camera_block_(make_buffer(sizeof(CameraBlock), nullptr, GL_DYNAMIC_STORAGE_BIT)),
      canvas_(simulation, try_interop, draws_sprites && painter.tables().has_spheres) {
  const Scene& scene = simulation.scene();
  if (scene.draws_meshes()) meshes_.emplace(scene, simulation.frame_layout(), notify, cache);
  if (draws_sprites) sprites_.emplace(simulation, painter.tables(), try_interop);
}

std::vector<SharedBuffer::Run> Stage::changes() const {
  const FrameLayout& layout = simulation_.frame_layout();
  const size_t sprite_bytes = layout.sprites.batches * layout.batch_bytes();
  std::vector<SharedBuffer::Run> runs{{sprite_bytes, layout.record_bytes - sprite_bytes}};
  for (const DeformedMesh& place : layout.meshes) {
    if (last_time_ && !simulation_.mesh_changed_since(place.mesh, *last_time_)) continue;
    runs.push_back({place.first_byte, place.bytes()});
  }
  return runs;
}

void Stage::draw_meshes(double time, const View& view, glm::ivec2 size) {
  // A layout only ever grows.
  if (const size_t bytes = simulation_.frame_layout().bytes; bytes != frame_bytes_) {
    frames_.reserve(bytes);
    meshes_->attach(frames_.buffer());
    frame_bytes_ = bytes;
    last_time_.reset();
  }
  frames_.fill(changes(), [&](std::span<std::byte> memory) {
    painter_.write_meshes({memory, view.origin(), view.forward(), last_time_});
  });
  last_time_ = time;
  meshes_->draw(time, view, size, canvas_.framebuffer());
}

void Stage::draw(double time, const View& view, glm::ivec2 size) {
  const float aspect = static_cast<float>(size.x) / static_cast<float>(size.y);
  const float reach = 2 * (meshes_ ? meshes_->reach_at(time, view.ortho_height) : 0) + view.ortho_height;
  const CameraBlock camera{view.world_to_eye(), view.projection(aspect, reach), size,
                           view.ortho_height > 0 ? 4e-7F * reach : 0};
  glNamedBufferSubData(camera_block_, 0, sizeof(camera), &camera);
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, camera_block_);
  const glm::vec4 ground = to_linear(simulation_.scene().render.clear_color);
  canvas_.begin(size, {vec3(ground) * ground.a, ground.a});
  backgrounds_.draw(time);
  if (meshes_) draw_meshes(time, view, size);
  const bool hides_sprites = meshes_ && simulation_.frame_layout().sprites.batches > 0;
  if (hides_sprites) canvas_.measure_meshes();
  if (sprites_) sprites_->draw(painter_.list_sprites());
  canvas_.lend(hides_sprites && !sprites_, [this](const Underlay& underlay) { painter_.finish(underlay); });
}

}  // namespace spindrift::viewer
