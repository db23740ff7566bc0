#include "viewer/renderer.h"

#include <algorithm>

namespace spindrift::viewer {
namespace {

/// Names what only OpenGL can draw, or is empty.
std::string_view need_for_gl(const Scene& scene, SpritePath path) {
  if (scene.draws_meshes()) return "meshes";
  if (!scene.backgrounds.empty()) return "backgrounds";
  return path == SpritePath::gl ? "--sprites gl" : "";
}

bool mentions(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [name](std::string_view word) { return name.find(word) != std::string::npos; });
}

/// Hardware rasterisation is faster where it exists, until there are so many sprites that they must be tiny or hide
/// each other.
SpritePath faster_path(const Simulation& simulation, const std::optional<std::string>& gl_name) {
  if (!gl_name || mentions(*gl_name, {"llvmpipe", "softpipe", "SwiftShader"})) return SpritePath::compute;
  if (simulation.options().device == DeviceKind::cpu) return SpritePath::gl;
  constexpr int64_t kManySprites = 1 << 20;
  const FrameLayout& layout = simulation.frame_layout();
  const bool is_desktop_card = mentions(*gl_name, {"GeForce", "RTX", "Quadro", "TITAN"});
  return is_desktop_card && layout.sprites.batches * layout.batch_size < kManySprites ? SpritePath::gl
                                                                                      : SpritePath::compute;
}

}  // namespace

std::shared_ptr<void> open_context_for(const Scene& scene, SpritePath sprites, int cuda_device) {
  const std::string_view need = need_for_gl(scene, sprites);
  return need.empty() ? nullptr : open_gl_context(need, cuda_device);
}

Renderer::Renderer(Simulation& simulation, const RenderOptions& options)
    : simulation_(simulation),
      gl_(open_gl_backend(simulation, need_for_gl(simulation.scene(), options.sprites), options.try_interop)),
      gl_name_(gl_ ? std::optional(gl_->name()) : std::nullopt),
      sprite_path_(options.sprites == SpritePath::automatic ? faster_path(simulation, gl_name_) : options.sprites),
      draws_with_gl_(!need_for_gl(simulation.scene(), sprite_path_).empty()),
      painter_(simulation, sprite_path_ == SpritePath::gl ? Painter::Sprites::listed : Painter::Sprites::rasterised,
               options.cache) {
  if (draws_with_gl_) gl_->load(painter_, sprite_path_ == SpritePath::gl, options.notify, options.cache);
}

void Renderer::draw(double time, glm::ivec2 size, const Orbit& orbit) {
  if (!camera_) camera_.emplace(simulation_.scene());
  draw(time, size, orbit.apply(camera_->at(time, static_cast<float>(size.x) / static_cast<float>(size.y))));
}

void Renderer::draw(double time, glm::ivec2 size, const View& view) {
  view_ = view;
  size_ = size;
  painter_.draw(time, view, size, [&] { draws_with_gl_ ? gl_->draw(time, view, size) : painter_.finish(); });
}

void Renderer::show_in_window() { gl_->show_in_window(painter_.screen_pixels(), size_); }

void Renderer::tone_map() {
  painter_.screen_pixels();
  simulation_.wait();
}

}  // namespace spindrift::viewer
