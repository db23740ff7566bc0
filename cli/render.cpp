#include <fmt/format.h>

#include <deque>
#include <future>

#include "cli/commands.h"
#include "cli/drawing.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "spindrift/video.h"

namespace spindrift::cli {
namespace {

namespace fs = std::filesystem;

/// Encodes frames on other threads while the next is drawn.
class Backlog {
 public:
  explicit Backlog(size_t most) : most_(most) {}

  void add(std::function<void()> job) {
    wait_for_all_but(most_ - 1);
    jobs_.push_back(std::async(std::launch::async, std::move(job)));
  }
  /// Throws what a job threw.
  void wait_for_all_but(size_t left) {
    for (; jobs_.size() > left; jobs_.pop_front()) jobs_.front().get();
  }

 private:
  size_t most_;
  std::deque<std::future<void>> jobs_;
};

/// Draws each stop that is `wanted`, and encodes it with the job that `keep` returns.
void draw_stops(const Arguments& arguments, viewer::Renderer& renderer, size_t at_once,
                const std::function<bool(const Stop&)>& wanted,
                const std::function<std::function<void()>(const Stop&)>& keep) {
  int64_t frames = arguments.stop_count();
  if (arguments.skip_existing) {
    arguments.for_each_stop([&](const Stop& stop) { stop_if_interrupted(), frames -= wanted(stop) ? 0 : 1; });
  }
  Progress progress(frames);
  Backlog backlog(at_once);
  arguments.for_each_stop([&](const Stop& stop) {
    stop_if_interrupted();
    if (!wanted(stop)) return;
    renderer.draw(stop.time, arguments.picture_size());
    stop_if_interrupted();
    backlog.add(keep(stop));
    progress.count_one();
  });
  backlog.wait_for_all_but(0);
}

bool is_wanted(const Arguments& arguments, const fs::path& file) {
  return !arguments.skip_existing || !fs::is_regular_file(file);
}

std::vector<std::string> render_images(const Arguments& arguments, const Simulation& simulation,
                                       viewer::Renderer& renderer) {
  constexpr size_t kBacklogPixels = size_t{1} << 25;
  const glm::ivec2 size = arguments.picture_size();
  const size_t at_once = std::clamp<size_t>(kBacklogPixels / size.x / size.y, 1, simulation.options().threads);
  std::vector<std::string> files;
  draw_stops(
      arguments, renderer, at_once,
      [&](const Stop& stop) { return is_wanted(arguments, numbered(arguments.output, stop)); },
      [&](const Stop& stop) -> std::function<void()> {
        const fs::path file = files.emplace_back(numbered(arguments.output, stop));
        if (is_exr(file)) return [file, image = renderer.image()] { save_exr(image, file); };
        return [file, picture = renderer.picture()] { save_png(picture, file); };
      });
  return files;
}

std::vector<std::string> render_video(const Arguments& arguments, const Simulation& simulation,
                                      viewer::Renderer& renderer) {
  if (!is_wanted(arguments, arguments.output)) return {};
  const bool transparent = simulation.scene().render.clear_color.a < 1 && Video::can_be_transparent(arguments.output);
  Video video(arguments.output, arguments.picture_size(), arguments.fps, transparent);
  draw_stops(
      arguments, renderer, 1, [](const Stop& /*stop*/) { return true; },
      [&](const Stop& /*stop*/) { return [&video, picture = renderer.picture(transparent)] { video.add(picture); }; });
  video.finish();
  return {arguments.output};
}

void check_output(const Arguments& arguments) {
  if (Video::has_extension(arguments.output)) {
    if (arguments.time)
      throw InputError(fmt::format("{}: a video needs --frames FIRST:LAST, not --time", arguments.output));
    arguments.stop_count();
    return;
  }
  if (!is_png(arguments.output) && !is_exr(arguments.output)) {
    throw InputError(fmt::format("{}: the name must end in .png, .exr, .mp4, .webm or .gif", arguments.output));
  }
  arguments.require_numbered(arguments.output);
}

}  // namespace

void render(const Arguments& arguments) {
  arguments.picture_size();
  check_output(arguments);
  const Scene scene = arguments.load();
  const Options options = arguments.options();
  auto starting = std::async(std::launch::async, &start, scene, options);
  const auto context = viewer::open_context_for(scene, render_options(arguments).sprites, options.cuda_device);
  Simulation simulation = starting.get();
  if (!arguments.load_state.empty()) simulation.load_state(arguments.load_state);
  viewer::Renderer renderer(simulation, render_options(arguments));
  const std::vector<std::string> files =
      (Video::has_extension(arguments.output) ? render_video : render_images)(arguments, simulation, renderer);
  announce_device(arguments, simulation);
  announce_copying(simulation, renderer);
  warn_of_losses(simulation);

  if (arguments.json) {
    return print_json({{"device", simulation.device_name()},
                       {"renderer", renderer.gl_name() ? Json(*renderer.gl_name()) : Json(nullptr)},
                       {"sprites", renderer.sprite_path() == viewer::SpritePath::gl ? "gl" : "compute"},
                       {"interop", renderer.is_shared()},
                       {"files", files}});
  }
  if (files.empty()) return notice("every file is there already");
  notice(files.size() == 1 ? "wrote " + files.front()
                           : fmt::format("wrote {} files, from {} to {}", files.size(), files.front(), files.back()));
}

}  // namespace spindrift::cli
