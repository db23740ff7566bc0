// What shelter, drifts and tears look like. Each wall fills the picture, and the snow comes from the camera.

#include "tests/viewer/pictures.h"

namespace spindrift::tests {
namespace {

constexpr Pixel kBlack(0, 0, 0, 255);
constexpr const char* kWall = "[[mesh]]\nprimitive = 'quad'\nscale = 64\nlit = false\n";

class MarkedPicture : public PictureTest {
 protected:
  void expect_sides(const std::string& keys, double time, Pixel left, Pixel right) const {
    const Picture picture = draw(kWall + keys, time);
    for (int y = 24; y < 40; ++y) {
      ASSERT_EQ(difference(picture.at(8, y), left), 0);
      ASSERT_EQ(difference(picture.at(56, y), right), 0);
    }
  }
};
ON_EACH_PATH(MarkedPicture);

TEST_P(MarkedPicture, AWallIsBareBehindAScreen) {
  expect_sides(R"(color = '#000000'
    snow = { level = 1, depth = 0, direction = [0, 0, 1], shelter = true, detail = 4 }
    [[mesh]]
    name = 'screen'
    primitive = 'quad'
    position = [-32, 0, 1]
    scale = 64
    color = '#ffffff00')",
               0, kBlack, kWhite);
}

TEST_P(MarkedPicture, AWallIsWhiteWhereFlakesHaveLanded) {
  const std::string keys = R"(color = '#000000'
    snow = { level = 0, direction = [0, 0, 1], settle.volume = 1, detail = 8 }
    [[emitter]]
    position = [20, 0, 1]
    shape = { type = 'grid', counts = [24, 40, 1], spacing = 1 }
    bursts = [{ time = 1, count = 960 }]
    velocity = [0, 0, -9])";
  expect_sides(keys, 0, kBlack, kBlack);
  expect_sides(keys, 2, kBlack, kWhite);
}

TEST_P(MarkedPicture, AWallIsGoneWhereItIsTorn) {
  // The hole is in the wall's left edge, so what is pulled stays in the picture.
  expect_sides("segments = 32\nblack_hole = { position = [-32, 0, 0], control = 0.6, tear = 0.01 }", 0, kBlack, kWhite);
}

}  // namespace
}  // namespace spindrift::tests
