#include "spindrift/sheet.h"

#include <fmt/format.h>

#include "tests/support.h"

namespace spindrift::tests {
namespace {

using testing::HasSubstr;

TEST(Sheet, NoLevelOfACellTakesAnythingFromItsNeighbours) {
  // Each pixel holds the number of the cell that its centre is in. 103 / 5 and 64 / 3 are not whole.
  Image image{103, 64, {}};
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x)
      image.pixels.emplace_back(std::floor((x + 0.5) * 5 / 103), std::floor((y + 0.5) * 3 / 64), 0, 1);
  }
  const Sheet sheet = cut_sheet(image, 5, 3);
  EXPECT_EQ(sheet.levels.back().pixels.size(), 15);
  for (const Image& level : sheet.levels) {
    for (int y = 0; y < level.height; ++y) {
      for (int x = 0; x < level.width; ++x) {
        const glm::vec2 cell(glm::ivec2(x * 5 / level.width, y * 3 / level.height));
        ASSERT_LT(glm::distance(glm::vec2(level.at(x, y)), cell), 1e-5) << x << ", " << y;
      }
    }
  }
}

TEST(Sheet, CellsThatAreNotWholePixelsKeepTheirPlace) {
  // The same blob in the middle of each cell of 204.8 pixels.
  Image image{1024, 1, {}};
  for (int x = 0; x < image.width; ++x)
    image.pixels.emplace_back(std::exp(-std::pow(std::fmod(x + 0.5, 204.8) - 102.4, 2) / 50));
  const Image level = cut_sheet(image, 5, 1).levels.front();
  for (int cell = 0; cell < 5; ++cell) {
    double light = 0;
    double moment = 0;
    for (int x = 0; x < 204; ++x) {
      light += level.at(cell * 204 + x, 0).a;
      moment += level.at(cell * 204 + x, 0).a * (x + 0.5);
    }
    EXPECT_NEAR(moment / light, 102, 0.01);
  }
}

TEST(Sheet, ABadImageIsBlamedOnItsKey) {
  const Scratch scratch;
  save_png({2, 2, std::vector<Picture::Pixel>(4)}, scratch / "tiny.png");
  const std::string png = scratch.read("tiny.png");
  const std::string tga_header("\0\0\2\0\0\0\0\0\0\0\0\0\x10\0\x10\0\x18\0", 18);
  scratch.write("cut.png", png.substr(0, png.size() - 20));
  scratch.write("cut.tga", tga_header + std::string(16 * 16 * 3 - 1, 'x'));
  scratch.write("whole.tga", tga_header + std::string(16 * 16 * 3, 'x'));
  scratch.write("text.png", "not a picture at all");
  scratch.write("huge.png", std::string(png).replace(16, 8, std::string("\0\0\x4E\x20\0\0\x4E\x20", 8)));
  const auto error_with = [&](const char* file) {
    const std::string toml = fmt::format("[[emitter]]\nimage = '{}'\nflipbook = {{ columns = 4 }}", file);
    return input_error_of([&] { load_sprite_sheets(parse_scene(toml, scratch / "s.toml")); });
  };
  EXPECT_THAT(error_with("none.png"),
              testing::AllOf(HasSubstr("s.toml:2: emitter.emitter.image"), HasSubstr("none.png")));
  EXPECT_THAT(error_with("cut.png"), HasSubstr("cut off"));
  EXPECT_THAT(error_with("cut.tga"), HasSubstr("cut off"));
  EXPECT_EQ(error_with("whole.tga"), "no error");
  EXPECT_THAT(error_with("text.png"), HasSubstr("not a PNG"));
  EXPECT_THAT(error_with("huge.png"), HasSubstr("16384"));
  EXPECT_THAT(error_with("tiny.png"), HasSubstr("too few"));
}

}  // namespace
}  // namespace spindrift::tests
