// A step and its picture at 1080p: on the device, and on the CPU also as a whole process beside OpenGL. And the time
// to the first picture of each built-in scene.

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <fstream>

#include "benchmarks/harness.h"
#include "viewer/renderer.h"

namespace spindrift::benchmarks {
namespace {

namespace fs = std::filesystem;

constexpr glm::ivec2 kSize(1920, 1080);
constexpr const char* kSpread = "{ type = 'box', size = [1920, 1080, 1000] }";
constexpr const char* kClustered = "{ type = 'sphere', radius = 100 }";

struct Cloud {
  const char* name;
  double millions;  // on a GPU; the CPU takes one
  double pixels;
  const char* shape;
  double gpu_limit;  // milliseconds, or 0
};

constexpr std::array kClouds = std::to_array<Cloud>({
    {"additive, 1 px", 16, 1, kSpread, 1},
    {"additive, 1 px, clustered", 16, 1, kClustered, 0},
    {"additive, 1 px, for a window", 100, 1, kSpread, 1000 / 60.0},
    {"alpha flipbook, 8 px", 1, 8, kSpread, 1},
    {"alpha flipbook, 8 px, clustered", 1, 8, kClustered, 0},
    {"alpha flipbook, 32 px", 1, 32, kSpread, 2},
    {"alpha flipbook, 32 px, clustered", 1, 32, kClustered, 0},
});

/// A metre is a pixel. The dots are those of baselines/torch_dots.py.
std::string scene_text(const Cloud& cloud, double millions) {
  const Scene campfire = load_scene("campfire");
  const fs::path smoke = *std::ranges::find(campfire.emitters, "smoke", &Emitter::name)->image;
  const std::string look =
      cloud.pixels <= 1
          ? "blend = 'additive'\nintensity = 0.1"
          : fmt::format("image = '{}'\nflipbook = {{ columns = 4, rows = 4 }}\nangle = [0, 360]", smoke.string());
  return fmt::format(R"(
    camera = {{ position = [0, 0, 2000], ortho_height = 1080 }}
    force = [{{ type = "gravity" }}, {{ type = "drag", strength = 0.4 }}]
    [[emitter]]
    shape = {}
    rate = {}
    prewarm = 2
    lifetime = [1, 2]
    velocity = [[-20, -20, -20], [20, 20, 20]]
    size = {}
    color_over_life = [[0, "#ffd9a0"], [1, "#ff400000"]]
    {})",
                     cloud.shape, millions * 1e6 / 1.5, cloud.pixels, look);
}

/// The least of a few runs of the program, in milliseconds.
double time_process(const Bench& bench, std::vector<std::string> words, int runs) {
  words.insert(words.end(), {"--device", bench.on_gpu() ? "cuda" : "cpu"});
  if (bench.options.vector_bits > 0)
    words.insert(words.end(), {"--vector-bits", std::to_string(bench.options.vector_bits)});
  words.insert(words.begin(), fs::canonical("/proc/self/exe").replace_filename("spindrift"));
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  double least = std::numeric_limits<double>::infinity();
  for (int run = 0; run < runs; ++run) {
    const auto began = std::chrono::steady_clock::now();
    pid_t process = 0;
    int status = posix_spawn(&process, arguments[0], nullptr, nullptr, arguments.data(), environ);
    if (status == 0) waitpid(process, &status, 0);
    if (status != 0) throw std::runtime_error("`spindrift render` failed");
    least =
        std::min(least, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count());
  }
  return least;
}

void compare_processes(const Bench& bench, const Cloud& cloud) {
  const fs::path scene = fs::temp_directory_path() / fmt::format("spindrift-{}.toml", getpid());
  const fs::path picture = fs::path(scene).replace_extension("png");
  std::ofstream(scene) << scene_text(cloud, 1);
  const auto time_with = [&](const char* sprites, int runs) {
    return time_process(bench, {"render", scene, "--time", "1", "--sprites", sprites, "-o", picture}, runs);
  };
  const double by_compute = time_with("compute", 3);
  const double by_gl = time_with("gl", cloud.pixels > 8 ? 1 : 2);
  fmt::print("{:<34}{:>12.0f}{:>11.0f}  {}\n", cloud.name, by_gl, by_compute, at_least(by_gl / by_compute, 5, "x"));
  fs::remove(scene);
  fs::remove(picture);
}

}  // namespace

void run_pictures(const Bench& bench) {
  print_heading("A step and its picture");
  for (const Cloud& cloud : kClouds) {
    if (cloud.millions > 16 && !bench.on_gpu()) continue;
    Simulation simulation(parse_scene(scene_text(cloud, bench.on_gpu() ? cloud.millions : 1)), bench.options);
    Painter painter(simulation);
    const View view = SceneCamera(simulation.scene()).at(0, 1);
    const auto frame = [&] {
      painter.begin(simulation.time_after(1), view, kSize);
      painter.finish();
      painter.screen_pixels();
    };
    frame();
    const double milliseconds = bench.time(frame, bench.on_gpu() ? 10 : 1);
    std::map<std::string_view, double> stages;
    for (const StageTime& stage : time_stages(simulation, frame)) stages[stage.name] += stage.milliseconds;
    std::string remark = bench.on_gpu() && cloud.gpu_limit > 0 ? at_most(milliseconds, cloud.gpu_limit, " ms") : "";
    for (const auto& [name, taken] : stages) remark += fmt::format(" {} {:.3g}", name, taken);
    print_row(cloud.name, simulation.census().total.alive, milliseconds, simulation.hash(), remark);
  }
}

void run_renders(const Bench& bench) {
  if (bench.on_gpu()) return;
  fmt::print("\n{:<34}{:>12}{:>11}\n", "`render` of a million, whole", "gl, ms", "compute");
  for (const Cloud& cloud : kClouds) {
    if (cloud.millions <= 16) compare_processes(bench, cloud);
  }
}

void run_starts(const Bench& bench) {
  print_heading("The first picture");
  const fs::path picture = fs::temp_directory_path() / fmt::format("spindrift-{}.png", getpid());
  for (const std::string& name : built_in_scenes()) {
    const Scene scene = load_scene(name);
    double births = 0;
    for (const Emitter& emitter : scene.emitters) births += emitter.prewarm * emitter.rate.value;
    const double milliseconds =
        time_process(bench, {"render", name, "--time", "0", "--size", "1280x720", "-o", picture}, 3);
    print_row(name, std::llround(births), milliseconds, 0,
              at_most(milliseconds / 1000, births >= 2e6 && !bench.on_gpu() ? 3 : 1, " s"));
  }
  fs::remove(picture);
}

}  // namespace spindrift::benchmarks
