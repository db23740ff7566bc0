#include <chrono>

#include "cli/commands.h"
#include "cli/drawing.h"
#include "cli/terminal.h"
#include "viewer/window.h"

namespace spindrift::cli {

void view(const Arguments& arguments) {
  Scene scene = arguments.load();
  Options options = arguments.options();
  viewer::Window window("Spindrift: " + std::filesystem::path(arguments.scene).stem().string(),
                        arguments.picture_size({1280, 720}));
  const bool device_is_open = options.device != DeviceKind::cpu && arguments.device.find(':') == std::string::npos;
  if (device_is_open) options.cuda_device = viewer::cuda_device_of_context().value_or(0);

  Simulation simulation = start(std::move(scene), options);
  viewer::Renderer renderer(simulation, render_options(arguments));
  announce_device(arguments, simulation);
  announce_copying(simulation, renderer);
  notice("drag to orbit, right-drag to pan, scroll to zoom; Space pauses, R restarts, Home resets the view, Esc quits");

  const auto opened = std::chrono::steady_clock::now();
  const auto seconds_open = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - opened).count();
  };
  const int64_t pictures = window.play(renderer, arguments.time.value_or(0), [&] {
    stop_if_interrupted();
    return !arguments.close_after || seconds_open() < *arguments.close_after;
  });
  if (!arguments.json) return;
  print_json({{"device", simulation.device_name()},
              {"renderer", viewer::gl_renderer()},
              {"interop", renderer.is_shared()},
              {"time", simulation.time()},
              {"fps", static_cast<double>(pictures) / seconds_open()}});
}

}  // namespace spindrift::cli
