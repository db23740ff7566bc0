// Transparent pictures and videos, as other programs show them.

#include "spindrift/image.h"
#include "tests/cli/program.h"

namespace spindrift::tests {
namespace {

class Compositing : public DrawingProgram {
 protected:
  static constexpr int kSide = 96;

  /// One orange sprite, on a transparent ground unless the arguments give another.
  std::vector<glm::vec4> render(const std::string& keys, const std::string& file, const std::string& arguments = "") {
    save_png({1, 1, {Picture::Pixel(255)}}, files / "white.png");
    files.write("scene.toml",
                "render.clear_color = '#00000000'\ncamera = { position = [0, 0, 5], ortho_height = 2 }\n"
                "[[emitter]]\nbursts = [{ count = 1 }]\ncolor = '#ff8020'\n" +
                    keys);
    // ffmpeg's own decoder of VP9 leaves the alpha out.
    EXPECT_EQ(shell(fmt::format("spindrift render scene.toml --frames 0:0 --size {0}x{0} -o {1} {2} && "
                                "ffmpeg -v error {3} -i {1} -pix_fmt rgba -f rawvideo -",
                                kSide, file, arguments, file.ends_with(".webm") ? "-c:v libvpx-vp9" : "")),
              0)
        << err();
    const std::string bytes = out();
    std::vector<glm::vec4> levels(kSide * kSide);
    for (size_t at = 0; at < 4 * levels.size(); ++at) levels[at / 4][at % 4] = static_cast<uint8_t>(bytes.at(at));
    return levels;
  }

  /// The most, in levels, that the file laid over black in sRGB differs from the picture drawn on black.
  float gap_over_black(const std::string& keys, const std::string& file) {
    const std::vector<glm::vec4> clear = render(keys, file);
    const std::vector<glm::vec4> black = render(keys, "black.png", "--set render.clear_color=#000000");
    EXPECT_LE(clear.front().a, 2);
    vec3 gap(0);
    for (size_t at = 0; at < clear.size(); ++at)
      gap = glm::max(gap, glm::abs(glm::round(vec3(clear[at]) * clear[at].a / 255.0F) - vec3(black[at])));
    return std::max({gap.r, gap.g, gap.b});
  }
};

TEST_F(Compositing, OverBlackInSrgbIsThePictureDrawnOnBlack) {
  for (const std::string keys : {"blend = 'additive'\nintensity = 0.3", "blend = 'additive'\nintensity = 3",
                                 "blend = 'alpha'", "color_over_life = [[0, '#80ffff40']]"}) {
    EXPECT_LE(gap_over_black("size = 2\n" + keys, "a.png"), 1) << keys;
    EXPECT_LE(gap_over_black("size = 2\n" + keys, "a.webm"), 12) << keys;
  }
}

TEST_F(Compositing, WhatIsDarkKeepsItsOwnAlpha) {
  EXPECT_EQ(render("size = 9\nimage = 'white.png'\ncolor_over_life = [[0, '#00000080']]", "a.png").front(),
            glm::vec4(0, 0, 0, 128));
}

TEST_F(Compositing, AHardEdgeInAWebmHasNoGreyFringe) {
  const std::string square = "size = 1.5\nangle = 20\nimage = 'white.png'";
  EXPECT_LE(gap_over_black(square, "a.webm"), 20);
  for (const glm::vec4 pixel : render(square, "a.webm")) {
    if (pixel.a > 0 && pixel.a < 128) continue;  // to be right over black, these are a little more saturated
    const vec3 gap = glm::abs(vec3(pixel) - vec3(255, 128, 32));
    ASSERT_LE(std::max({gap.r, gap.g, gap.b}), 20) << "at an alpha of " << pixel.a;
  }
}

}  // namespace
}  // namespace spindrift::tests
