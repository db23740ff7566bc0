// Works the window as a user would, and checks its screenshots. Set SPINDRIFT_KEEP_SCREENSHOTS to a folder to see them.

#include "tests/cli/desktop.h"

namespace spindrift::tests {
namespace {

using testing::HasSubstr;

/// A metre is 40 pixels. The dot is in the middle of the picture at 5 s, and moves right by half a metre a second.
std::string scene_with(std::string_view color) {
  return fmt::format(R"(
[camera]
position = [0, 0, 10]
ortho_height = 12
[[emitter]]
name = "dot"
position = [-2.5, 0, 0]
velocity = [0.5, 0, 0]
bursts = [{{ count = 1 }}]
lifetime = 1000
size = 2
color = "{}"
)",
                     color);
}

constexpr int kPanelWidth = 360;
constexpr int kMiddle = (800 - kPanelWidth) / 2;
constexpr int kTimelineY = 461;
constexpr int kFirstGroupY = 93;
constexpr int kButtonsY = 44;
constexpr int kRow = 25;

struct Spot {
  vec2 centre{0};
  float light = 0;
};

Spot spot_in(const Image& image, int channel) {
  glm::dvec3 sum(0);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) sum += glm::dvec3(x + 0.5, y + 0.5, 1) * double{image.at(x, y)[channel]};
  }
  return {glm::dvec2(sum) / sum.z, static_cast<float>(sum.z)};
}

bool shows_error(const Image& window) {
  const glm::vec4 band = window.at(2, kTimelineY - 24);
  return band.r > 0.2 && band.g < 0.02;
}

class Window : public Desktop {
 protected:
  void SetUp() override {
    Desktop::SetUp();
    files.write("scene.toml", scene_with("#00ff00"));
  }
  void TearDown() override {
    shell(fmt::format(R"([ -z "$SPINDRIFT_KEEP_SCREENSHOTS" ] || cp -r . "$SPINDRIFT_KEEP_SCREENSHOTS/{}")",
                      testing::UnitTest::GetInstance()->current_test_info()->name()));
    Desktop::TearDown();
  }

  Spot green() { return spot_in(screenshot(), 1); }
  void expect_dot_at_its_time() {
    const Spot dot = green();
    EXPECT_NEAR(dot.centre.x, kMiddle + 20 * (time() - 5), 0.1);
  }
};

#define OPEN(arguments) \
  if (!open("scene.toml " arguments)) GTEST_SKIP() << "needs Xvfb, xdotool and xclip"

TEST_F(Window, PausesStepsAndScrubsBothWays) {
  OPEN("--size 800x480");
  ASSERT_TRUE(comes_true([&] { return time() > 0.1; }));
  xdotool("key space");
  ASSERT_TRUE(title_comes_to_hold("paused"));
  EXPECT_EQ(screenshot().pixels, screenshot().pixels);
  expect_dot_at_its_time();

  xdotool("key r Right Right shift+Right Left");
  ASSERT_TRUE(title_comes_to_hold("0.183 s"));

  point_at(450, kTimelineY);
  xdotool("mousedown 1");
  expect_dot_at_its_time();
  const double late = time();
  EXPECT_GT(late, 6);
  point_at(200, kTimelineY);
  expect_dot_at_its_time();
  EXPECT_LT(time(), late / 3) << "the picture follows while the button is still down";
  xdotool("mouseup 1");
  EXPECT_NEAR(green().centre.y, 240, 0.1) << "a drag on a panel does not turn the view";
}

TEST_F(Window, ASliderActsAtOnceAndItsChangeIsCopiedAndNeverWritten) {
  OPEN("--size 800x480 --paused --time 5");
  const Spot before = green();
  click(600, kFirstGroupY + kRow);         // camera
  point_at(680, kFirstGroupY + 5 * kRow);  // ortho_height
  xdotool("mousedown 1");
  screenshot();
  point_at(740, kFirstGroupY + 5 * kRow);
  const Image during = screenshot();
  EXPECT_LT(spot_in(during, 1).light, before.light / 2) << "it acts while the button is still down";
  xdotool("mouseup 1");
  screenshot(true);

  click(490, kButtonsY);
  EXPECT_THAT(on_display("xclip -out -selection clipboard"), testing::StartsWith("[camera]\northo_height = "));
  click(600, kButtonsY);
  const std::string options = on_display("xclip -out -selection clipboard");
  ASSERT_EQ(shell("spindrift render scene.toml --time 5 --size 440x480 -o same.png " + options), 0) << err();
  EXPECT_NEAR(spot_in(load_image(files / "same.png"), 1).light, spot_in(during, 1).light, 0.01 * before.light);
  EXPECT_EQ(files.read("scene.toml"), scene_with("#00ff00"));

  xdotool("key q");
  EXPECT_TRUE(comes_true([&] { return files.read("viewer.log").ends_with("the edits were " + options + "\n"); }));
}

TEST_F(Window, AColourPickerActsAtOnceAndEscapeClosesItAndNotTheWindow) {
  OPEN("--size 800x480 --paused --time 5");
  click(600, kFirstGroupY + 2 * kRow);  // render
  click(781, kFirstGroupY + 3 * kRow);  // the swatch of clear_color
  click(650, kFirstGroupY + 5 * kRow);
  const glm::vec4 ground = screenshot().at(0, 0);
  EXPECT_GT(ground.r, 2 * ground.b + 0.1);
  const Image open = screenshot(true);
  xdotool("key Escape");
  screenshot();
  EXPECT_NE(screenshot(true).at(700, 250), open.at(700, 250));
}

TEST_F(Window, ADragOrbitsAndHomeGoesBack) {
  OPEN("--size 800x480 --paused");
  point_at(300, 300);
  xdotool("mousedown 1 mousemove 140 300 mouseup 1");
  EXPECT_NEAR(green().centre.x, kMiddle - 100 * std::cos(1), 0.5) << "a third of the height is a radian";
  xdotool("key Home");
  expect_dot_at_its_time();
}

TEST_F(Window, AGoodSaveKeepsTheTimeAndTheCameraAndABadOneShowsItsError) {
  OPEN("--size 800x480 --paused --time 5");
  point_at(300, 300);
  xdotool("mousedown 3 mousemove 260 340 mouseup 3 click 4");
  const Spot moved = green();
  EXPECT_LT(glm::distance(moved.centre, vec2(kMiddle, 240) + vec2(-40, 40) / 0.9F), 0.5);

  files.write("scene.toml", scene_with("#0000ff"));
  ASSERT_TRUE(comes_true([&] { return green().light == 0; }));
  const Image blue = screenshot();
  EXPECT_LT(glm::distance(spot_in(blue, 2).centre, moved.centre), 0.01);
  EXPECT_EQ(time(), 5);
  EXPECT_FALSE(shows_error(screenshot(true)));

  files.write("scene.toml", scene_with("#ff0000") + "sise = 3 # %s %n\n");
  ASSERT_TRUE(title_comes_to_hold("error"));
  EXPECT_EQ(screenshot().pixels, blue.pixels);
  EXPECT_TRUE(shows_error(screenshot(true)));
  EXPECT_THAT(files.read("viewer.log"), HasSubstr("scene.toml:13: emitter.dot.sise: unknown key"));

  files.write("scene.toml", scene_with("#00ff00"));
  ASSERT_TRUE(comes_true([&] { return green().light == moved.light; }));
  EXPECT_FALSE(shows_error(screenshot(true)));

  xdotool("key f");
  const Spot framed = green();
  EXPECT_LT(glm::distance(framed.centre, vec2(kMiddle, 240)), 0.5);
  EXPECT_GT(framed.light, 10 * moved.light);
}

TEST_F(Window, ThePickerOpensABuiltInSceneAndPanelsScaleForADenseScreen) {
  OPEN("--paused --ui-scale 2 --size 1600x960");
  EXPECT_EQ(screenshot().width, 1600 - 2 * kPanelWidth);
  click(1200, 36);
  screenshot(true);
  const std::vector<std::string> names = built_in_scenes();
  const auto place = static_cast<int>(std::ranges::find(names, "campfire") - names.begin());
  click(1200, 2 * (48 + 19 * (place + 1)));
  EXPECT_TRUE(title_comes_to_hold("Spindrift: campfire"));
  screenshot(true);
}

}  // namespace
}  // namespace spindrift::tests
