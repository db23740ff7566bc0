#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/drawing.h"
#include "cli/terminal.h"
#include "viewer/headless.h"

namespace spindrift::cli {

void render(const Arguments& arguments) {
  const glm::ivec2 size = arguments.picture_size();
  check_picture_format(arguments.output);
  arguments.require_numbered(arguments.output);
  Simulation simulation = start(arguments.load(), arguments.options());
  const viewer::Headless context(simulation.options().cuda_device);
  viewer::Renderer renderer(simulation, render_options(arguments));

  Json files = Json::array();
  arguments.for_each_stop([&](const Stop& stop) {
    renderer.draw(stop.time, size);
    const Picture picture = renderer.picture();
    stop_if_interrupted();
    const std::filesystem::path file = numbered(arguments.output, stop);
    save_png(picture, file);
    if (files.empty()) {
      announce_device(arguments, simulation);
      announce_copying(simulation, renderer);
    }
    files.push_back(file.string());
    if (!arguments.json) notice(fmt::format("wrote {}", file.string()));
  });
  if (!arguments.json) return;
  print_json({{"device", simulation.device_name()},
              {"renderer", viewer::gl_renderer()},
              {"interop", renderer.is_shared()},
              {"files", files}});
}

}  // namespace spindrift::cli
