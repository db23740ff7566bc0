#include "cli/drawing.h"

#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/terminal.h"

namespace spindrift::cli {

viewer::RenderOptions render_options(const Arguments& arguments) {
  viewer::RenderOptions options{.try_interop = !arguments.no_interop, .notify = &notice};
  if (arguments.sprites == "gl") options.sprites = viewer::SpritePath::gl;
  if (arguments.sprites == "compute") options.sprites = viewer::SpritePath::compute;
  return options;
}

void announce_copying(const Simulation& simulation, const viewer::Renderer& renderer) {
  if (renderer.refusal().empty()) return;
  notice(fmt::format("{} cannot share memory with the OpenGL renderer {} ({}), so each frame is copied",
                     simulation.device_name(), viewer::gl_renderer(), renderer.refusal()));
}

std::function<void(double)> make_painter(const Arguments& arguments, Simulation& simulation) {
  const glm::ivec2 size = arguments.picture_size();
  const auto renderer = std::make_shared<viewer::Renderer>(simulation, render_options(arguments));
  announce_copying(simulation, *renderer);
  return [renderer, size](double time) {
    renderer->draw(time, size);
    renderer->develop();
  };
}

Graphics probe_graphics(const Options& options) {
  const viewer::Headless context(options.cuda_device);
  Simulation simulation({}, options);
  const viewer::SharedBuffer buffer(simulation, true, GL_MAP_WRITE_BIT);
  const bool on_gpu = simulation.options().device == DeviceKind::cuda;
  return {viewer::gl_renderer(), buffer.is_shared(), on_gpu ? buffer.refusal() : "the simulation is on the CPU"};
}

}  // namespace spindrift::cli
