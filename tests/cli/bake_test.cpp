// Bakes sheets, and plays them back in the program as a user would.

#include <ImfRgbaFile.h>

#include "spindrift/image.h"
#include "tests/cli/program.h"

namespace spindrift::tests {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view kSmoke = R"(
[render]
clear_color = "#336699"
[[background]]
[[emitter]]
position = [40, -7, 3]
start = 3
rate = 12
prewarm = 1
lifetime = [1, 1.5]
velocity = [0, 1.5, 0]
spread = 25
size = 0.5
color_over_life = [[0, "#ffffff00"], [0.3, "#ffffff"], [1, "#ffffff00"]]
)";

double gap(const Image& a, const Image& b) {
  double sum = 0;
  for (size_t index = 0; index < a.pixels.size(); ++index) {
    const vec3 difference = a.pixels[index] - b.pixels.at(index);
    sum += glm::dot(difference, difference);
  }
  return std::sqrt(sum);
}

class Baking : public DrawingProgram {
 protected:
  json bake(std::string_view scene, const std::string& arguments) {
    files.write("scene.toml", scene);
    return json_from("bake scene.toml --grid 4x3 --cell 48 " + arguments);
  }

  /// The sheet on one sprite that fills the picture, at each half of a frame, once round.
  std::vector<Image> play(const json& sheet, bool uses_motion) {
    const std::string motion = uses_motion ? fmt::format(", motion_vectors = {}, motion_scale = {}",
                                                         sheet["motion_vectors"].dump(), sheet["motion_scale"].dump())
                                           : "";
    files.write("play.toml",
                fmt::format(R"(
      camera = {{ position = [0, 0, 1], ortho_height = 1 }}
      [[emitter]]
      bursts = [{{ count = 1 }}]
      lifetime = 100
      size = 1
      image = {}
      blend = "{}"
      flipbook = {{ columns = {}, rows = {}, fps = 1{} }})",
                            sheet["image"].dump(), sheet["alpha"] == "straight" ? "alpha" : "premultiplied",
                            sheet["grid"][0].dump(), sheet["grid"][1].dump(), motion));
    const int last = 2 * sheet["frames"].get<int>();
    EXPECT_EQ(shell(fmt::format("spindrift render play.toml --frames 0:{} --fps 2 --size 48x48 -o 'f##.png'", last)), 0)
        << err();
    std::vector<Image> pictures;
    for (int half = 0; half <= last; ++half) pictures.push_back(load_image(files / fmt::format("f{:02}.png", half)));
    return pictures;
  }

  /// The step from the last frame to the first, over the largest of the others.
  double jump_at_loop(const json& sheet) {
    const std::vector<Image> pictures = play(sheet, false);
    double largest = 0;
    for (size_t half = 0; half + 3 < pictures.size(); half += 2)
      largest = std::max(largest, gap(pictures[half], pictures[half + 2]));
    return gap(pictures[pictures.size() - 3], pictures.back()) / largest;
  }
};

TEST_F(Baking, ALoopPlaysBackWithNoJumpByEitherMethod) {
  const json repeated = bake(kSmoke, "--duration 0.7 --loop -o a.png");
  EXPECT_EQ(repeated["loop_method"], "repeated_births");
  EXPECT_LT(jump_at_loop(repeated), 1.1);
  const json faded = bake(kSmoke, "--duration 0.7 --loop --cross-fade -o b.png");
  EXPECT_EQ(faded["loop_method"], "cross_fade");
  EXPECT_LT(jump_at_loop(faded), 1.1);
  EXPECT_GT(jump_at_loop(bake(kSmoke, "--duration 0.7 --start 5 -o c.png")), 1.5);
}

TEST_F(Baking, ALoopOfRepeatedBirthsIsTheSteadyStateItself) {
  constexpr std::string_view kEvenStream = R"(
    camera = { position = [0, 1, 5], target = [0, 1, 0] }
    emitter = [{ rate = 4, lifetime = 2, velocity = [0, 1, 0], size = 0.6, prewarm = 9 },
               { name = "b", bursts = [{ count = 1, time = 1, every = 0.5 }], velocity = [1, 1, 0], size = 0.3 }])";
  bake(kEvenStream, "--keep-camera --duration 0.5 --loop -o loop.png");
  bake(kEvenStream, "--keep-camera --duration 0.5 --start 7 -o late.png");
  const Image late = load_image(files / "late.png");
  EXPECT_LT(gap(load_image(files / "loop.png"), late),
            0.01 * gap(late, {0, 0, std::vector(late.pixels.size(), glm::vec4(0))}));
}

TEST_F(Baking, TheDefaultDurationCoversTheWholeEffect) {
  const std::string chain = R"(
    [[emitter]]
    name = "burst"
    parent = { emitter = "rocket", count = 20 }
    radial_speed = 2
    [[emitter]]
    name = "ember"
    parent = { emitter = "burst" }
    lifetime = [0.1, 0.5]
    [[emitter]]
    name = "rocket"
    velocity = [0, 2, 0]
    )";
  const std::string once = "bursts = [{ count = 1 }]\n";
  const std::vector<std::tuple<std::string, std::string, double>> cases{
      {once, "", 2.5},
      {once, "--start 1", 1.5},
      {once, "--loop", 2.5},
      {once + "prewarm = 0.5", "", 2},
      {once + "[[emitter]]\nbursts = [{ count = 1, time = 4 }]\nlifetime = inf", "", 6.5},
      {"bursts = [{ count = 1, time = 3, repeat = 3, every = 2 }]", "", 9.5},
      {"bursts = [{ count = 1, time = 3, repeat = 3, every = 2 }]", "--loop", 6.5},
      {"rate = 2\nstart = 1\nstop = 6", "", 8},
      {"rate = 2\nstart = 1\nstop = 6", "--loop", 2.5},
      {"rate = 2\nstart = 3", "", 5.5},
      {"rate = 2\nstart = 3", "--start 9", 2.5},
      {"rate = 2\nstart = 3", "--loop", 2.5},
  };
  for (const auto& [births, options, seconds] : cases)
    EXPECT_NEAR(bake(chain + births, "-o a.png " + options)["duration"].get<double>(), seconds, 1e-6)
        << births << options;
}

TEST_F(Baking, MotionVectorsComeCloserToTheHalfwayFramesThanACrossFade) {
  const std::string when = "--start 4 --duration 1.5 --loop ";
  const json sheet = bake(kSmoke, when + "--motion-vectors -o a.png");
  const std::vector<Image> moved = play(sheet, true);
  const std::vector<Image> faded = play(sheet, false);
  const std::vector<Image> truth = play(json_from("bake scene.toml --grid 4x6 --cell 48 -o fine.png " + when), false);
  for (size_t half = 1; half < moved.size(); half += 2) {
    EXPECT_LT(gap(moved[half], truth[2 * half]), 0.75 * gap(faded[half], truth[2 * half])) << half;
  }
}

TEST_F(Baking, TheCameraFitsAllFramesAndClearPixelsCarryTheirNeighboursColour) {
  bake(kSmoke,
       "--start 1.5 --duration 3 -o a.png --set 'camera.position=[40, 0, 900]' --set emitter.0.align=velocity "
       "--set emitter.0.stretch=2");
  const Image sheet = load_image(files / "a.png", ImageContent::data);
  ASSERT_EQ(glm::ivec2(sheet.width, sheet.height), glm::ivec2(192, 144));
  Bounds shown;
  for (int y = 0; y < sheet.height; ++y) {
    for (int x = 0; x < sheet.width; ++x) {
      ASSERT_EQ(vec3(sheet.at(x, y)), vec3(1)) << "also in the first cells, which are empty";
      if (sheet.at(x, y).a > 0) shown.add(vec3(x % 48, y % 48, 0));
    }
  }
  EXPECT_GE(std::min(shown.min.x, shown.min.y), 1);
  EXPECT_LE(std::max(shown.max.x, shown.max.y), 46);
  EXPECT_GE(std::max(shown.max.x - shown.min.x, shown.max.y - shown.min.y), 40);
}

TEST_F(Baking, BothAlphaModesPlayAlikeAndTheSidecarSaysWhichItIs) {
  json straight = bake(kSmoke, "--loop -o a.png");
  const json premultiplied = bake(kSmoke, "--loop --alpha Premultiplied -o b.PNG");
  EXPECT_EQ(straight["files"], json::array({"a.png", "a.json"}));
  EXPECT_EQ(json::array({straight["grid"], straight["fps"], straight["alpha"], premultiplied["alpha"],
                         straight["motion_scale"]}),
            json::parse(R"([[4, 3], 8, "straight", "premultiplied", null])"));
  EXPECT_LT(gap(play(straight, false)[4], play(premultiplied, false)[4]), 0.1);
  straight.erase("files");
  EXPECT_EQ(json::parse(files.read("a.json")), straight);
}

TEST_F(Baking, AnExrKeepsLightPastOneThatCoversNothing) {
  constexpr std::string_view kGlow = "emitter = [{ bursts = [{ count = 1 }], blend = 'additive', intensity = 8 }]";
  EXPECT_EQ(bake(kGlow, "--motion-vectors -o a.exr")["files"], json::array({"a.exr", "a_motion.exr", "a.json"}));
  Imf::RgbaInputFile file((files / "a.exr").c_str());
  std::vector<Imf::Rgba> pixels(size_t{192} * 144);
  file.setFrameBuffer(pixels.data(), 1, 192);
  file.readPixels(0, 143);
  EXPECT_NEAR(pixels[24 * 192 + 24].r, 8, 0.5);
  EXPECT_EQ(pixels[24 * 192 + 24].a, 0);
  bake(kGlow, "-o a.png");
  EXPECT_THAT(err(), HasSubstr("past 1"));
  bake(kGlow, "-o b.png --set render.tonemap=filmic");
  EXPECT_EQ(load_image(files / "a.png").at(24, 24).r, 1);
  EXPECT_NEAR(load_image(files / "b.png").at(24, 24).r, 0.95, 0.02);
}

TEST_F(Baking, BadInputGetsOneMessageAndLeavesNoFile) {
  files.write("scene.toml", kSmoke);
  const std::vector<std::pair<const char*, const char*>> cases{
      {"-o a.jpg", ".png or .exr"},
      {"-o a.png --grid 8", "COLUMNSxROWS"},
      {"-o a.png --grid 0x8", "--grid"},
      {"-o a.png --grid 99999999999x99999999999", "4096"},
      {"-o a.png --cell 9999", "limit"},
      {"-o a.png --cell -1", "--cell"},
      {"-o a.png --duration nan", "--duration"},
      {"-o a.png --start -1", "--start"},
      {"-o a.png --cross-fade", "--loop"},
      {"-o a.png --motion-vectors --motion-unit pixel", "--motion-unit"},
      {"-o a.png --motion-unit cell", "--motion-vectors"},
      {"-o a.png --duration 1.5", "nothing to see from 0 s to 1.5 s"},
      {"-o a.png --set 'emitter=[]'", "no finite lifetime"},
  };
  for (const auto& [arguments, cause] : cases) {
    EXPECT_EQ(shell(fmt::format("spindrift bake scene.toml {}", arguments)), 2) << arguments;
    EXPECT_THAT(err(), HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(err(), '\n'), 1) << err();
  }
  EXPECT_EQ(shell("spindrift bake scene.toml --loop -o nowhere/a.png"), 1);
  EXPECT_THAT(err(), HasSubstr("folder does not exist"));
  EXPECT_THAT(files.names(), ElementsAre("scene.toml"));
}

}  // namespace
}  // namespace spindrift::tests
