// Sprites that reach into depth, and depth from far away.

#include "tests/viewer/pictures.h"

namespace spindrift::tests {
namespace {

class Depth : public PictureTest {
 protected:
  void SetUp() override {
    PictureTest::SetUp();
    make_sheet(1, 1, [](int, int) { return kWhite; });
  }

  /// From the origin down -Z, where a metre at a distance of 1 is 32 pixels.
  Picture draw_streak(const std::string& keys, double time = 0) const {
    Scene scene = scene_of("[[emitter]]\nbursts = [{ count = 1 }]\nlifetime = 9\nimage = 'sheet.png'\n" + keys);
    scene.camera = parse_scene("camera = { position = [0, 0, 0], target = [0, 0, -1], fov = 90 }").camera;
    return draw_at(scene, {time}).front();
  }
};
ON_EACH_PATH(Depth);

double light_in_column(const Picture& picture, int x) {
  double total = 0;
  for (int y = 0; y < picture.height; ++y) total += to_linear(picture.at(x, y).r / 255.0F);
  return total;
}

TEST_P(Depth, AStreakThatPassesTheEyeIsAStripInPerspectiveForAsLongAsAnyOfItIsInView) {
  for (const double time : {0.2, 0.6, 0.9, 1.19, 1.2, 1.21, 1.5, 1.7}) {
    SCOPED_TRACE(time);
    const Picture picture =
        draw_streak("position = [1, 0, -12]\nvelocity = [0, 0, 10]\nsize = 0.1\nalign = 'velocity'\nstretch = 1", time);
    // The strip runs from x = 0.95 at its far end to 1.05 at its near one.
    const double far_end = 17 - 10 * time;
    for (int x = 0; x < 64; ++x) {
      const double slope = (x - 31.5) / 32;
      const double along = (slope * far_end - 0.95) / (0.1 + 10 * slope);
      const auto margin_past = [&](double end_slope) { return (slope - end_slope) * 32; };
      const double past_start = far_end > 0 ? margin_past(0.95 / far_end) : -9;
      const double past_end = far_end > 10 ? margin_past(1.05 / (far_end - 10)) : -9;
      if (past_start < -0.6 || past_end > 0.6) {
        ASSERT_EQ(light_in_column(picture, x), 0) << x;
      } else if (past_start > 0.6 && past_end < -0.6) {
        ASSERT_NEAR(light_in_column(picture, x), 3.2 / (far_end - 10 * along), 0.03) << x;
      }
    }
  }
}

TEST_P(Depth, AnImageAlongAnAxisIsForeshortenedWithItsTopAtEitherEnd) {
  make_sheet(1, 64, [](int, int y) { return y < 32 ? kRed : kBlue; });
  for (const auto& [axis, near_color, far_color] : {std::tuple(1, kRed, kBlue), {-1, kBlue, kRed}}) {
    // It lies on a floor, from 1 m behind the eye to 7 m in front. Its middle is 32 / 3 pixels below the horizon.
    const Picture picture =
        draw_streak(fmt::format("position = [0, -1, -3]\nsize = 0.125\nalign = 'axis'\naxis = [0, 0, {}]", axis));
    const auto hue = [&](int y) { return picture.at(32, y).r > picture.at(32, y).b ? kRed : kBlue; };
    EXPECT_EQ(picture.at(32, 35), Pixel(0, 0, 0, 255));
    for (const int y : {37, 41}) EXPECT_EQ(hue(y), far_color) << y;
    for (const int y : {44, 63}) EXPECT_EQ(hue(y), near_color) << y;
  }
}

TEST_P(Depth, AStreakThatPiercesAWallIsHiddenFromThereOn) {
  const Picture picture = draw(R"(
    [[mesh]]
    primitive = "quad"
    scale = 64
    color = "#000000"
    [[emitter]]
    bursts = [{ count = 1 }]
    image = "sheet.png"
    size = 2
    align = "velocity"
    stretch = 1
    velocity = [38, 0, -9])");
  EXPECT_EQ(picture.at(13, 32), kWhite);
  EXPECT_EQ(picture.at(31, 32), kWhite);
  EXPECT_NEAR(total_red(picture), 2 * 20, 0.1);
}

TEST_P(Depth, AnOrthographicPictureIsTheSameFromAnyDistance) {
  const auto sprite = [](const char* name, const char* keys) {
    return fmt::format("[[emitter]]\nname = '{}'\nbursts = [{{ count = 1 }}]\nsize = 1\n{}\n", name, keys);
  };
  Scene scene = scene_of(
      "[[mesh]]\nname = 'wall'\nprimitive = 'quad'\nscale = 10\ncolor = '#0000ff'\nlit = false\n"
      "[[mesh]]\nname = 'hidden'\nprimitive = 'quad'\nposition = [0, 1, -0.001]\n" +
      sprite("behind", "position = [-1, 0, -0.01]") +
      sprite("on", "position = [0, -1, 0]\ncolor = '#ff0000'\nimage = 'sheet.png'") +
      sprite("soft", "position = [1, 0, 0.25]\nsoft = 0.5\nimage = 'sheet.png'") +
      sprite("ball", "position = [-1, 1, 1]\nblend = 'opaque'") +
      sprite("cube", "position = [1.4, -1.4, 0.6]\nmesh = 'cube'\nblend = 'opaque'") +
      sprite("another", "position = [-0.7, 1, 1.1]\nblend = 'opaque'"));
  scene.camera.ortho_height = 4.0F;
  for (const vec3 side : {vec3(0, 0, 1), vec3(1, 2, 4)}) {
    scene.camera.position = side * 8.0F;
    const Picture near = draw_at(scene, {0}).front();
    if (side.x == 0) {
      EXPECT_EQ(near.at(16, 36), kBlue);
      EXPECT_EQ(near.at(38, 9), kBlue);
      EXPECT_EQ(near.at(32, 48), kRed);
      EXPECT_NEAR(to_linear(near.at(48, 32).r / 255.0F), 0.5, 0.01);
    }
    for (const float distance : {300.0F, 1e4F, 1e7F}) {
      scene.camera.position = side * distance;
      const Picture far = draw_at(scene, {0}).front();
      for (size_t pixel = 0; pixel < far.pixels.size(); ++pixel)
        ASSERT_LE(difference(far.pixels[pixel], near.pixels[pixel]), 1) << distance;
    }
  }
}

}  // namespace
}  // namespace spindrift::tests
