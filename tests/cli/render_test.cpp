#include <sstream>

#include "spindrift/image.h"
#include "tests/cli/program.h"

namespace spindrift::tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Render : public DrawingProgram {
 protected:
  int render(const std::string& arguments) {
    return shell("spindrift render fountain --count 20k --size 65x36 " + arguments);
  }
};

TEST_F(Render, ARangeOfFramesMatchesTheWholeRunAndResumes) {
  ASSERT_EQ(render("--frames 20:29 --fps 24 -o whole-##.png"), 0) << err();
  ASSERT_EQ(render("--frames 25:27 --fps 24 --threads 1 -o part-##.png"), 0) << err();
  files.write("part-21.png", "mine");
  const auto report =
      json_from("render fountain --count 20k --size 65x36 --frames 20:29 --fps 24 -o part-##.png --skip-existing");
  EXPECT_EQ(report["files"].size(), 6);
  EXPECT_EQ(files.read("part-21.png"), "mine");
  for (const int frame : {20, 25, 27, 28, 29})
    EXPECT_EQ(files.read(fmt::format("part-{}.png", frame)), files.read(fmt::format("whole-{}.png", frame))) << frame;
  EXPECT_NE(files.read("whole-20.png"), files.read("whole-21.png"));
}

TEST_F(Render, AnExrKeepsLightPastWhiteAndHasNoToneCurve) {
  files.write("bright.toml", "[render]\nclear_color = '#ffffff80'\nexposure = 4\ntonemap = 'filmic'");
  ASSERT_EQ(shell("spindrift render bright.toml --time 0 --size 3x2 -o a.EXR"), 0) << err();
  EXPECT_LT(glm::distance(load_image(files / "a.EXR").at(2, 1), glm::vec4(16, 16, 16, 1) * (128 / 255.0F)), 0.01);
  files.write("cut.exr", files.read("a.EXR").substr(0, 100));
  EXPECT_THAT(input_error_of([&] { load_image(files / "cut.exr"); }),
              HasSubstr("cut.exr: the image cannot be decoded"));
}

TEST_F(Render, VideosHaveEveryFrameAndTheRightColoursUnderAnyName) {
  files.write("plain.toml", "[render]\nclear_color = '#c04020'");
  for (const std::string name : {"-a %d $(x).mp4", "pipe:1.webm", "火.GIF"}) {
    ASSERT_EQ(shell(fmt::format("spindrift render plain.toml --size 65x36 --frames 3:9 --fps 25 --output='{}'", name)),
              0)
        << err();
    ASSERT_EQ(shell(fmt::format("ffmpeg -v error -i 'file:{}' -vf format=rgb24,crop=1:1:9:9 -f rawvideo -", name)), 0)
        << err();
    const std::string levels = out();
    ASSERT_EQ(levels.size(), 7 * 3) << name;
    for (int channel = 0; channel < 3; ++channel)
      EXPECT_NEAR(static_cast<uint8_t>(levels[channel]), (std::array{0xc0, 0x40, 0x20}[channel]), 4) << name;
  }
  EXPECT_EQ(files.names().size(), 4);
}

TEST_F(Render, AGifOfOneSecondLastsOneSecondInABrowser) {
  for (const int fps : {5, 24, 30, 49, 50, 51, 60, 144}) {
    ASSERT_EQ(render(fmt::format("--frames 0:{} --fps {} -o a.gif", fps - 1, fps)), 0) << err();
    ASSERT_EQ(shell("ffprobe -v error -min_delay 0 -show_entries packet=duration -of csv=p=0 a.gif"), 0) << err();
    std::istringstream delays(out());
    int hundredths = 0;
    for (int delay = 0; delays >> delay;) hundredths += delay < 2 ? 10 : delay;
    EXPECT_NEAR(hundredths, 100, 1) << fps;
  }
  ASSERT_EQ(render("--frames 7:7 --fps 1000 -o one.gif"), 0) << err();
  shell("ffprobe -v error -show_entries packet=pts -of csv=p=0 one.gif");
  EXPECT_EQ(out(), "0\n");
}

TEST_F(Render, VideosAreTaggedWithTheirColours) {
  for (const std::string output : {"a.mp4", "a.webm", "a.webm --set render.clear_color=#00000000"}) {
    ASSERT_EQ(render("--frames 0:1 -o " + output), 0) << err();
    shell("ffprobe -v error -show_entries stream=color_range,color_space,color_transfer,color_primaries -of csv=p=0 " +
          output.substr(0, output.find(' ')));
    EXPECT_THAT(out(), testing::StartsWith("tv,bt709,iec61966-2-1,bt709")) << output;
  }
}

TEST_F(Render, AVideoThatFailsLeavesTheOldOneWhole) {
  files.write("old.mp4", "mine");
  EXPECT_EQ(
      shell("program=$(which spindrift); PATH=/nowhere $program render fountain --count 1k --frames 0:1 -o old.mp4"),
      1);
  EXPECT_THAT(err(), HasSubstr("a video needs ffmpeg"));
  EXPECT_EQ(shell("ulimit -f 1; spindrift render fountain --count 50k --size 640x360 --frames 50:59 -o old.mp4"), 1);
  EXPECT_THAT(err(), HasSubstr("old.mp4: ffmpeg failed"));
  EXPECT_EQ(
      shell(
          "timeout --foreground --preserve-status -s INT 1 spindrift render fountain --count 1k --size 64x64 --frames "
          "0:9999999 -o old.mp4"),
      130);
  EXPECT_EQ(files.read("old.mp4"), "mine");
  EXPECT_THAT(files.names(), ElementsAre("old.mp4"));
}

TEST_F(Render, RefusesWhatItCannotWrite) {
  EXPECT_EQ(render("--time 1 -o a.jpg"), 2);
  EXPECT_THAT(err(), HasSubstr(".png, .exr, .mp4, .webm or .gif"));
  EXPECT_EQ(render("--time 1 -o a.mp4"), 2);
  EXPECT_THAT(err(), HasSubstr("needs --frames"));
  EXPECT_EQ(render("--frames 0:99 -o missing/a-##.png"), 1);
  EXPECT_THAT(err(), HasSubstr("its folder does not exist"));
  EXPECT_EQ(shell("ulimit -v 2000000; spindrift render fountain --device cpu --time 1 --size 16384x16384 -o a.png"), 2);
  EXPECT_THAT(err(), HasSubstr("a picture of 16384 by 16384 needs"));
  EXPECT_THAT(files.names(), IsEmpty());
}

}  // namespace
}  // namespace spindrift::tests
