#include <numbers>
#include <numeric>

#include "tests/viewer/pictures.h"

namespace spindrift::tests {
namespace {

constexpr std::string_view kOneSprite = "[[emitter]]\nbursts = [{ count = 1 }]\nlifetime = 10\nimage = 'sheet.png'\n";

class SpritePicture : public PictureTest {
 protected:
  Picture draw_one(std::string_view keys, double time = 0) const {
    return draw(fmt::format("{}{}", kOneSprite, keys), time);
  }
};
ON_EACH_PATH(SpritePicture);

TEST_P(SpritePicture, AnUnlitImageIsItsOwnPixels) {
  const auto pattern = [](int x, int y) { return Pixel(x * 4, y * 4, (x * 37 + y * 11) % 256, 255); };
  make_sheet(64, 64, pattern);
  const Picture picture = draw_one("size = 64");
  for (int index = 0; index < 64 * 64; ++index)
    ASSERT_EQ(difference(picture.pixels[index], pattern(index % 64, index / 64)), 0) << index;
  EXPECT_EQ(difference(draw_one("size = 64\nangle = 90").at(0, 0), pattern(63, 0)), 0)
      << "a positive angle is anticlockwise";
}

TEST_P(SpritePicture, FramesRunFromTheTopLeft) {
  for (const auto& [columns, rows] : {std::pair(1, 1), {3, 2}, {1, 7}, {17, 17}}) {
    make_sheet(columns * 2, rows * 2, [](int x, int y) { return Pixel(x / 2 * 15, y / 2 * 15, 0, 255); });
    std::vector<double> times(static_cast<size_t>(columns) * rows);
    for (size_t frame = 0; frame < times.size(); ++frame) times[frame] = (frame + 0.5) / 60;
    const auto pictures =
        draw_at(scene_of(fmt::format("{}size = 16\nflipbook = {{ columns = {}, rows = {}, fps = 60, blend = false }}",
                                     kOneSprite, columns, rows)),
                times);
    for (int frame = 0; frame < columns * rows; ++frame) {
      ASSERT_EQ(difference(pictures[frame].at(32, 32), Pixel(frame % columns * 15, frame / columns * 15, 0, 255)), 0)
          << frame;
    }
  }
}

TEST_P(SpritePicture, FramesBlendInLinearLightAcrossTheEndOfARow) {
  make_sheet(32, 24, [](int x, int y) {
    const int cell = y / 4 * 8 + x / 4;
    return cell == 7 ? kRed : (cell == 8 || cell == 0 ? kBlue : kGreen);
  });
  const Pixel half_and_half(188, 0, 188, 255);
  EXPECT_LE(
      difference(draw_one("size = 20\nflipbook = { columns = 8, rows = 6, fps = 10 }", 0.75).at(32, 32), half_and_half),
      1);
  EXPECT_LE(difference(draw_one("size = 20\nflipbook = { columns = 8, rows = 6, fps = 10, row = 0 }", 0.75).at(32, 32),
                       half_and_half),
            1);
}

TEST_P(SpritePicture, ACellNeverBleeds) {
  make_sheet(90, 90, [](int x, int y) { return x / 30 == 1 && y / 30 == 1 ? kRed : kGreen; });
  for (const double scale : {0.02, 0.1, 0.37, 1.0, 7.3}) {
    const Picture picture = draw_one(
        fmt::format("size = {}\nangle = 33\nflipbook = {{ columns = 3, rows = 3, start = 4, fps = 0 }}", 30 * scale));
    EXPECT_GT(total_red(picture), 0);
    for (const Pixel& pixel : picture.pixels) ASSERT_EQ(pixel.g, 0) << scale;
  }
}

TEST_P(SpritePicture, TransparentBlackLeavesNoFringe) {
  make_sheet(16, 8, [](int x, int y) { return std::hypot(x - 3.5, y - 3.5) < 3 ? kWhite : Pixel(0); });
  for (const double time : {0.0, 0.5}) {
    const Picture picture =
        draw_one("size = 60\nflipbook = { columns = 2, fps = 1 }\n[render]\nclear_color = '#ffffff'", time);
    for (const Pixel& pixel : picture.pixels) ASSERT_LE(difference(pixel, kWhite), 1);
  }
}

TEST_P(SpritePicture, EachBlendModeCoversAsItShould) {
  make_sheet(2, 1, [](int x, int) { return x == 0 ? Pixel(0, 0, 0, 255) : Pixel(255, 0, 0, 191); });
  const auto middle = [&](const char* blend, int frame) {
    return draw_one(fmt::format("size = 60\nblend = '{}'\nflipbook = {{ columns = 2, start = {}, fps = 0 "
                                "}}\n[render]\nclear_color = '#0000ff'",
                                blend, frame))
        .at(32, 32);
  };
  EXPECT_EQ(difference(middle("additive", 0), kBlue), 0) << "a black ground is hidden";
  EXPECT_LE(difference(middle("alpha", 1), Pixel(225, 0, 137, 255)), 1);
  EXPECT_LE(difference(middle("premultiplied", 1), Pixel(255, 0, 137, 255)), 1);
  EXPECT_LE(difference(middle("opaque", 1), kRed), 1);
}

TEST_P(SpritePicture, ATransparentPictureHasStraightAlpha) {
  make_sheet(1, 1, [](int, int) { return kWhite; });
  const Picture picture = draw_one("size = 8\ncolor = '#3080c040'\n[render]\nclear_color = '#00000000'");
  // On black it is (21, 66, 102), which needs an alpha of 102.
  EXPECT_LE(difference(picture.at(32, 32), Pixel(52, 166, 255, 102)), 1);
  EXPECT_EQ(picture.at(0, 0).a, 0);
}

TEST_P(SpritePicture, SpritesAtOneDepthHoldStillWhileOthersDie) {
  const auto pictures = draw_at(scene_of(R"(
    [[emitter]]
    name = "still"
    bursts = [{ count = 10000 }]
    shape = { type = "box", size = [60, 60, 0] }
    size = 4
    color = ["#ff0000", "#0000ff"]
    lifetime = 10
    [[emitter]]
    name = "dying"
    rate = 5000
    lifetime = [0.01, 0.3]
    position = [500, 0, 0])"),
                                {0, 0.1, 0.21, 0.5, 1});
  EXPECT_GT(total_red(pictures[0]), 500);
  for (const Picture& picture : pictures) EXPECT_TRUE(picture.pixels == pictures[0].pixels);
}

TEST_P(SpritePicture, ASmallSpriteKeepsItsLightAsItMoves) {
  make_sheet(4, 4, [](int, int) { return kWhite; });
  for (const double size : {0.01, 0.3, 1.0, 1.4}) {
    const double intensity = 0.5 / (size * size);
    const Scene scene =
        scene_of(fmt::format("{}size = {}\nintensity = {}\nvelocity = [1, 0.37, 0]\nspin = 50\nblend = 'additive'",
                             kOneSprite, size, intensity));
    for (const Picture& picture : draw_at(scene, {0, 0.13, 0.5, 0.77, 1.35}))
      EXPECT_NEAR(total_red(picture), 0.5, 0.01) << size;
  }
}

TEST_P(SpritePicture, AMillionSpritesOnOnePixelAllAddUp) {
  make_sheet(1, 1, [](int, int) { return kWhite; });
  const int count = sized(1000000, 20000);
  const Picture picture = draw(
      fmt::format("[[emitter]]\nbursts = [{{ count = {} }}]\nimage = 'sheet.png'\nposition = [0.5, 0.5, 0]\nsize = 1\n"
                  "intensity = {}\nblend = 'additive'",
                  count, 0.5 / count));
  EXPECT_NEAR(total_red(picture), 0.5, 0.01);
}

TEST_P(SpritePicture, ExtremeSizesAndDirectionsStayFinite) {
  make_sheet(1, 1, [](int, int) { return kRed; });
  EXPECT_EQ(total_red(draw_one("size = 1e8")), 64 * 64);
  EXPECT_EQ(total_red(draw_one("size = 0")), 0);
  EXPECT_NEAR(total_red(draw_one("size = 4\nalign = 'velocity'\nstretch = 1")), 16, 0.01);
}

TEST_P(SpritePicture, ASpriteFollowsItsVelocityOrAxis) {
  make_sheet(1, 1, [](int, int) { return kRed; });
  const Picture stretched = draw_one("size = 2\nalign = 'velocity'\nstretch = 2\nvelocity = [10, 0, 0]");
  EXPECT_NEAR(total_red(stretched), 2 * 22, 0.1);
  EXPECT_EQ(stretched.at(42, 32).r, 255);
  EXPECT_NEAR(total_red(draw_one("size = 10\nalign = 'axis'\naxis = [0, 3, 4]")), 10 * 6, 0.2) << "foreshortened";
}

TEST_P(SpritePicture, MoreSpritesThanOneBindingHoldsAreAllDrawn) {
  // At full size, the first emitter's alone are past 128 MiB.
  const int count = sized(4200000, 42000);
  const Image image =
      draw_light(fmt::format("[[emitter]]\nbursts = [{{ count = {} }}]\nsize = {}", count, sized(0.01, 0.1)) + R"(
    name = "a"
    shape = { type = "box", size = [60, 60, 0] }
    color = "#ff0000"
    blend = "additive"
    [[emitter]]
    name = "b"
    bursts = [{ count = 1 }]
    size = 8
    color = "#00ff00"
    blend = "additive")");
  const glm::dvec4 total = std::accumulate(image.pixels.begin(), image.pixels.end(), glm::dvec4(0),
                                           [](glm::dvec4 sum, glm::dvec4 pixel) { return sum + pixel; });
  constexpr double kDiscMean = std::numbers::pi / 12;
  EXPECT_NEAR(total.r, 420 * kDiscMean, 0.3);
  EXPECT_NEAR(total.g, 64 * kDiscMean, 0.2);
}

TEST_P(SpritePicture, WithNoCameraTheViewFitsTheScene) {
  const Picture picture =
      draw_at(
          parse_scene(
              "[[emitter]]\nposition = [900, -50, 7]\nshape = { type = 'sphere', radius = 30 }\nrate = 3000\nsize = 3"),
          {1})
          .front();
  EXPECT_GT(total_red(picture), 300);
  for (int along = 0; along < 64; ++along)
    EXPECT_EQ(picture.at(along, 0).r + picture.at(0, along).r + picture.at(along, 63).r, 0);
}

TEST(Orbit, TurnsZoomsAndPansAboutTheTarget) {
  const View start{.eye = {1, 0, 4}, .target = {1, 0, 0}, .fov = 90};
  Orbit orbit{.zoom = 0.5F};
  orbit.rotate(start, {-glm::radians(90.0F) / 3, 0});
  EXPECT_LT(glm::distance(orbit.apply(start).eye, vec3(3, 0, 0)), 1e-5);
  orbit.pan(orbit.apply(start), {0, 0.25F});
  EXPECT_LT(glm::distance(orbit.apply(start).target, vec3(1, 1, 0)), 1e-5);
}

}  // namespace
}  // namespace spindrift::tests
