#include <fmt/format.h>

#include <cmath>

#include "host/baking/fitting.h"
#include "host/baking/loop_period.h"
#include "host/baking/motion.h"
#include "host/baking/speed_limit.h"
#include "kernels/device/cpu/thread_pool.h"
#include "spindrift/baking.h"

namespace spindrift {
namespace {

constexpr int64_t kMostPixels = int64_t{8192} * 8192;  // as much as a scene may load
constexpr double kMostPeriods = 16;
constexpr double kLongestDuration = 1e7;

void check_options(const BakeOptions& options) {
  const int64_t columns = options.grid.x;
  const int64_t rows = options.grid.y;
  if (std::min(columns, rows) < 1 || 1.0 * columns * rows > Flipbook::kMaxCells) {
    throw InputError(
        fmt::format("--grid: must have from 1 cell to the limit of {}, not {}x{}", Flipbook::kMaxCells, columns, rows));
  }
  if (std::min(options.cell.x, options.cell.y) < 1) throw InputError("--cell: must be at least 1 pixel");
  const glm::dvec2 sheet = glm::dvec2(options.grid) * glm::dvec2(options.cell);
  if (std::max(sheet.x, sheet.y) > Image::kMaxSide || sheet.x * sheet.y > kMostPixels) {
    throw InputError(fmt::format("--cell: a sheet of {} by {} pixels is past the limit of {} a side and 8192² in all",
                                 sheet.x, sheet.y, Image::kMaxSide));
  }
  if (options.start && !(*options.start >= 0 && *options.start <= kSceneTime.high)) {
    throw InputError(fmt::format("--start: must be from 0 to {:g}, not {}", kSceneTime.high, *options.start));
  }
  if (options.duration && !(*options.duration > 0 && *options.duration <= kLongestDuration)) {
    throw InputError(
        fmt::format("--duration: must be above 0, and at most {:g}, not {}", kLongestDuration, *options.duration));
  }
}

double default_duration(const Scene& scene, double start, int frames, bool loops) {
  const Runtime runtime = runtime_of(scene, start);
  if (runtime.longest_chain == 0)
    throw InputError("--duration: give one, since the scene has no finite lifetime to take it from");
  const double rest = runtime.end - start;
  // Frames of a stream that are more than a life apart would have nothing to do with each other.
  const bool is_sampled = runtime.is_sustained && (loops || rest > frames * runtime.longest_chain);
  const bool covers_rest = rest > 0 && rest <= kLongestDuration && !is_sampled;
  return covers_rest ? rest : runtime.longest_chain;
}

InputError nothing_to_see(double start, double duration) {
  return InputError(fmt::format("there is nothing to see from {:g} s to {:g} s; change --start or --duration", start,
                                start + duration));
}

}  // namespace

Bake::Bake(Scene scene, const BakeOptions& options) : scene_(std::move(scene)), options_(options) {
  check_options(options);
  load_meshes(scene_);
  scene_.backgrounds.clear();
  scene_.render.clear_color = {0, 0, 0, 0};
  scene_.render.bloom = 0.0F;  // it would be cut off at the cell's edge, and whatever plays the sheet adds its own
  places_ = frames();
  if (!options.loop) {
    start_ = options.start.value_or(0);
    duration_ = options.duration ? *options.duration : default_duration(scene_, start_, frames(), /*loops=*/false);
    return;
  }

  Scene looped = scene_;
  for (Emitter& emitter : looped.emitters) emitter.prewarm = 0;
  const Steadiness steady = steadiness_of(looped);
  start_ = options.start.value_or(steady.births_from);
  duration_ = options.duration ? *options.duration : default_duration(looped, start_, frames(), /*loops=*/true);
  const double later_periods = steady.longest_chain / duration_;
  // Repeating births draws each period separately and overlays them. That is valid only if everything is short-lived
  // and nothing interacts, so not with meshes or a history.
  if (!options.cross_fade && scene_.meshes.empty() && !steady.has_history && later_periods <= kMostPeriods) {
    loop_ = LoopMethod::repeated_births;
    places_ += static_cast<int>(std::ceil(later_periods * frames()));
    keep_births_between(looped, start_, start_ + duration_);
    scene_ = std::move(looped);
  } else {
    loop_ = LoopMethod::cross_fade;
    const bool is_whole_effect = !options.duration && !runtime_of(looped, start_).is_sustained;
    if (!options.start && !is_whole_effect) start_ = steady.full_from;
    places_ += frames() / 2;
  }
}

int64_t Bake::likely_pictures() const {
  return int64_t{places_} * (1 + (options_.keep_camera ? 0 : 1) + (options_.motion_vectors ? 1 : 0));
}

std::vector<Image> Bake::draw_frames(const std::function<Image(double time)>& draw, double offset) const {
  std::vector<Image> images;
  for (int place = 0; place < places_; ++place) {
    Image image = draw(time_of(place + offset));
    if (place < frames()) {
      images.push_back(std::move(image));
      continue;
    }
    // A cross-fade starts almost wholly on the picture that follows the last frame. With repeated births, the older
    // period goes behind the newer.
    const auto fade = static_cast<float>((place - frames() + offset + 1) / (places_ - frames() + 1));
    std::vector<glm::vec4>& pixels = images[place % frames()].pixels;
    std::ranges::transform(pixels, image.pixels, pixels.begin(), [&](glm::vec4 early, glm::vec4 late) {
      return loop_ == LoopMethod::cross_fade ? glm::mix(late, early, fade) : early + late * (1 - early.a);
    });
  }
  return images;
}

BakedSheet Bake::run(Simulation& simulation, const Draw& draw) const {
  const glm::ivec2 cell = options_.cell;
  const float aspect = static_cast<float>(cell.x) / static_cast<float>(cell.y);
  const SceneCamera camera(scene_);
  std::optional<View> fitted;
  if (!options_.keep_camera) {
    std::vector<double> times(places_);
    for (int place = 0; place < places_; ++place) times[place] = time_of(place);
    fitted = fit_view(simulation, draw, times, camera.at(start_, aspect), cell);
    if (!fitted) throw nothing_to_see(start_, duration_);
  }
  // A loop holds the camera still, since a moving one would not return to its start.
  const auto view_at = [&](double time) { return fitted.value_or(camera.at(options_.loop ? start_ : time, aspect)); };
  const double frame_seconds = duration_ / frames();
  float longest_move = 0;  // that anything can make in a frame, in pixels
  const auto draw_at = [&](double time) {
    const View view = view_at(time);
    Image image = draw(time, cell, view);
    if (options_.motion_vectors && longest_move < static_cast<float>(std::max(cell.x, cell.y))) {
      const float speed = speed_limit(simulation, view, view_at(time + frame_seconds), frame_seconds);
      longest_move = std::max(longest_move, static_cast<float>(speed * frame_seconds * cell.y));
    }
    return image;
  };

  BakedSheet sheet{options_.grid,           start_, duration_,           loop_, view_at(start_), scene_.render.tonemap,
                   draw_frames(draw_at, 0), {},     options_.motion_unit};
  const auto is_blank = [](const Image& image) {
    return std::ranges::count(image.pixels, glm::vec4(0)) == std::ssize(image.pixels);
  };
  if (std::ranges::all_of(sheet.frames, is_blank)) throw nothing_to_see(start_, duration_);
  if (!options_.motion_vectors) return sheet;

  const std::vector<Image> halfway = draw_frames(draw_at, 0.5);
  const int last = frames() - 1;
  sheet.motions.resize(frames());
  kernels::cpu::ThreadPool(simulation.options().threads).for_each(frames(), [&](int64_t frame) {
    const Image* before = frame > 0 || options_.loop ? &halfway[frame > 0 ? frame - 1 : last] : nullptr;
    sheet.motions[frame] =
        fit_motion(sheet.frames[frame], before, frame < last || options_.loop ? &halfway[frame] : nullptr);
    for (vec2& move : sheet.motions[frame]) {
      if (glm::length(move) > longest_move) move *= longest_move / glm::length(move);
    }
  });
  return sheet;
}

}  // namespace spindrift
