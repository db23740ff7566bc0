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
                     simulation.device_name(), *renderer.gl_name(), renderer.refusal()));
}

std::function<void(double)> make_painter(const Arguments& arguments, Simulation& simulation) {
  const glm::ivec2 size = arguments.picture_size();
  const auto renderer = std::make_shared<viewer::Renderer>(simulation, render_options(arguments));
  announce_copying(simulation, *renderer);
  return [renderer, size](double time) {
    renderer->draw(time, size);
    renderer->tone_map();
  };
}

}  // namespace spindrift::cli
