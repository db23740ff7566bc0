#include "viewer/gl_backend.h"

#include "viewer/headless.h"
#include "viewer/screen.h"
#include "viewer/stage.h"

namespace spindrift::viewer {
namespace {

class ContextBackend final : public GlBackend {
 public:
  ContextBackend(Simulation& simulation, bool try_interop)
      : simulation_(simulation),
        own_context_(has_gl_context() ? nullptr : std::make_unique<Headless>(simulation.options().cuda_device)) {
    const SharedBuffer trial(simulation, try_interop, GL_MAP_WRITE_BIT);
    is_shared_ = trial.is_shared();
    refusal_ = trial.refusal();
  }

  std::string name() const override { return gl_renderer(); }
  bool is_shared() const override { return is_shared_; }
  std::string refusal() const override { return refusal_; }

  void load(Painter& painter, bool draws_sprites, const Notify& notify, const FileCache& cache) override {
    stage_.emplace(simulation_, painter, draws_sprites, is_shared_, notify, cache);
  }
  void draw(double time, const View& view, glm::ivec2 size) override { stage_->draw(time, view, size); }
  void show_in_window(std::span<const std::byte> pixels, glm::ivec2 size) override {
    if (!screen_) screen_.emplace(simulation_, is_shared_);
    screen_->show(pixels, size);
  }

 private:
  Simulation& simulation_;
  std::unique_ptr<Headless> own_context_;
  bool is_shared_ = false;
  std::string refusal_;
  std::optional<Stage> stage_;
  std::optional<Screen> screen_;
};

}  // namespace

std::unique_ptr<GlBackend> open_gl_backend(Simulation& simulation, std::string_view needed_for, bool try_interop) {
  if (needed_for.empty() && !has_gl_context()) return nullptr;
  return std::make_unique<ContextBackend>(simulation, try_interop);
}

std::shared_ptr<void> open_gl_context(std::string_view /*needed_for*/, int cuda_device) {
  return std::make_shared<Headless>(cuda_device);
}

}  // namespace spindrift::viewer
