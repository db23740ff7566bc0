#include <chrono>

#include "cli/commands.h"
#include "cli/drawing.h"
#include "cli/terminal.h"
#include "viewer/shared_buffer.h"
#include "viewer/ui/player.h"

namespace spindrift::cli {
namespace {

/// Prints the edits however the window closes, so that they are not lost.
struct EditReporter {
  const viewer::Workbench& bench;

  ~EditReporter() {
    if (!bench.draft().edits().empty()) notice("the edits were " + bench.draft().edits_as_options());
  }
};

}  // namespace

void view(const Arguments& arguments) {
  FileWatch watch;
  Draft draft({arguments.scene.empty() ? "campfire" : arguments.scene, arguments.settings, arguments.count()}, watch);
  Options options = arguments.options();
  viewer::Window window(arguments.picture_size({1280, 720}));
  const bool device_is_open = options.device != DeviceKind::cpu && arguments.device.find(':') == std::string::npos;
  if (device_is_open) options.cuda_device = viewer::cuda_device_of_context().value_or(0);

  viewer::Workbench bench(std::move(draft), std::move(watch),
                          {options, render_options(arguments), arguments.time.value_or(0), &stop_if_interrupted},
                          glm::max(window.pixels(), 1));
  const EditReporter reporter{bench};
  bench.timeline.playing = !arguments.paused;
  announce_device(arguments, bench.simulation());
  announce_copying(bench.simulation(), bench.renderer());

  viewer::Player player(window, bench, {arguments.ui_scale, arguments.screenshots, &notice});
  const auto opened = std::chrono::steady_clock::now();
  const auto seconds_open = [&] { return Timeline::Seconds(std::chrono::steady_clock::now() - opened).count(); };
  const int64_t pictures = player.run([&] {
    stop_if_interrupted();
    return !arguments.close_after || seconds_open() < *arguments.close_after;
  });
  if (!arguments.json) return;
  print_json({{"device", bench.simulation().device_name()},
              {"renderer", viewer::gl_renderer()},
              {"interop", bench.renderer().is_shared()},
              {"time", bench.simulation().time()},
              {"fps", static_cast<double>(pictures) / seconds_open()}});
}

}  // namespace spindrift::cli
