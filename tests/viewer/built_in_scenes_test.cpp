// Each built-in scene goes through the program on the GPU, and must give the CPU's hash, counts and picture.

#include "tests/cli/program.h"
#include "tests/viewer/pictures.h"

namespace spindrift::tests {
namespace {

class GpuScenes : public GpuProgram, public testing::WithParamInterface<std::string> {
 protected:
  /// The scene's name, with a smaller count for an emulator. Scaling can leave a scene of rare births empty, so the
  /// count grows until it does not.
  std::string scene_argument() {
    constexpr int kFewestAlive = 500;
    const double peak = estimate_peak(scene).alive;
    for (int count = sized(std::numeric_limits<int>::max(), 3000); count < peak; count *= 2) {
      std::string scaled = fmt::format("{} --count {}", GetParam(), count);
      if (simulate(scaled, 1, "cpu")["alive"] >= kFewestAlive) return scaled;
    }
    return GetParam();
  }

  nlohmann::json simulate(const std::string& arguments, double time, const std::string& device) {
    nlohmann::json report = json_from(fmt::format("simulate {} --time {} --device {}", arguments, time, device));
    EXPECT_THAT(report["device"].get<std::string>(), testing::StartsWith(device));
    report.erase("device");
    return report;
  }

  /// At 1 s, which is on a step, and at 1.01 s, which is between two.
  std::vector<Picture> render(const std::string& arguments, const std::string& device) {
    const nlohmann::json report = json_from(
        fmt::format("render {} --frames 100:101 --fps 100 --size {} --sprites compute --device {} -o {}-###.png",
                    arguments, sized("1280x720", "160x90"), device, device));
    std::vector<Picture> pictures;
    for (const auto& file : report["files"]) {
      const Image levels = load_image(files / file.get<std::string>(), ImageContent::data);
      Picture& picture = pictures.emplace_back(Picture{levels.width, levels.height, {}});
      for (const glm::vec4& pixel : levels.pixels) picture.pixels.emplace_back(glm::round(pixel * 255.0F));
    }
    return pictures;
  }

  /// What the scene would look like if its particles were lost, or black if it has none.
  std::vector<Picture> render_empty() {
    if (scene.emitters.empty()) return render(GetParam() + " --set render.exposure=-30", "cpu");
    std::string arguments = GetParam() + " --count 1";
    for (const Emitter& emitter : scene.emitters) arguments += fmt::format(" --set 'emitter.{}.size=0'", emitter.name);
    return render(arguments, "cpu");
  }

  const Scene scene = load_scene(GetParam());
};
INSTANTIATE_TEST_SUITE_P(, GpuScenes, testing::ValuesIn(built_in_scenes()),
                         [](const auto& test) { return test.param; });

TEST_P(GpuScenes, SimulateAsOnTheCpu) {
  const std::string arguments = scene_argument();
  std::vector<double> times{1, 1.01};
  // A scene with a history would have to take every step there.
  if (!Simulation(scene, {.device = DeviceKind::cpu}, Simulation::Unstarted{}).has_history()) times.push_back(3600.01);
  for (const double time : times) {
    const nlohmann::json report = simulate(arguments, time, "cuda");
    EXPECT_EQ(report, simulate(arguments, time, "cpu")) << arguments;
    EXPECT_TRUE(report["alive"] > 0 || scene.emitters.empty()) << arguments << " is empty at " << time << " s";
  }
}

TEST_P(GpuScenes, RenderAsOnTheCpu) {
  const std::string arguments = scene_argument();
  const std::vector<Picture> on_gpu = render(arguments, "cuda");
  const std::vector<Picture> on_cpu = render(arguments, "cpu");
  const std::vector<Picture> empty = render_empty();
  for (const size_t frame : {0, 1}) {
    const double likeness = psnr(on_gpu.at(frame), on_cpu.at(frame));
    EXPECT_GE(likeness, 40) << arguments << ", frame " << frame;
    // A background could pass that alone.
    EXPECT_GT(likeness, psnr(empty.at(frame), on_cpu.at(frame)) + 6) << arguments << ", frame " << frame;
  }
}

}  // namespace
}  // namespace spindrift::tests
