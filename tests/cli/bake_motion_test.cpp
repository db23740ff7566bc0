// The values in a baked sheet of motion vectors, against the moves that the scene makes.

#include "spindrift/image.h"
#include "tests/cli/program.h"

namespace spindrift::tests {
namespace {

using nlohmann::json;

constexpr int kCell = 64;
constexpr const char* kFade = "color_over_life = [[0, '#ffffff'], [1, '#ffffff00']]\n";
/// 1.6 pixels a frame, right and up.
constexpr const char* kDrift = "position = [-12, -12, 0]\nvelocity = [1.6, 1.6, 0]\nsize = 28\n";

class BakedMotion : public DrawingProgram {
 protected:
  /// A metre is a pixel, and a second is a frame.
  void bake(const std::string& keys, const std::string& options = "") {
    files.write("scene.toml",
                "camera = { position = [0, 0, 500], ortho_height = 64 }\n"
                "[[emitter]]\nbursts = [{ count = 1 }]\nlifetime = 16\n" +
                    keys);
    sidecar = json_from("bake scene.toml --keep-camera --grid 8x2 --cell 64 --duration 16 --motion-vectors -o a.png " +
                        options);
    vectors_ = load_image(files / "a_motion.png", ImageContent::data);
  }
  vec2 unit() const { return sidecar["motion_unit"] == "cell" ? vec2(kCell) : vec2(8, 2) * vec2(kCell); }
  /// The most that the scale can hold, in pixels.
  float longest_move() const { return sidecar["motion_scale"].get<float>() * unit().y; }
  /// In pixels right and up, at a place measured the same way from the middle of the frame.
  vec2 move_at(int frame, vec2 place) const {
    const glm::ivec2 pixel = kCell * glm::ivec2(frame % 8, frame / 8) + glm::ivec2(place * vec2(1, -1) + kCell / 2.0F);
    return (2.0F * vec2(vectors_.at(pixel.x, pixel.y)) - 1.0F) * sidecar["motion_scale"].get<float>() * unit();
  }
  void expect_drift() const {
    for (int frame = 0; frame < 16; ++frame)
      EXPECT_LT(glm::distance(move_at(frame, vec2(1.6F * frame - 12)), vec2(1.6)), 0.1) << frame;
  }

  json sidecar;

 private:
  Image vectors_;
};

TEST_F(BakedMotion, AChangeOfBrightnessOrColourIsNone) {
  const std::string fade = kFade;
  for (const std::string& keys :
       {fade, fade + "blend = 'additive'\nintensity = 8",
        fade + "rate = 3\nshape = { type = 'box', size = [40, 40, 9] }",
        std::string("color_over_life = [[0, '#ff000000'], [0.2, '#ff0000'], [0.5, '#00ff0080'], [1, '#0000ff']]")}) {
    bake("size = 20\n" + keys);
    EXPECT_LT(longest_move(), 0.02) << keys;
  }
}

TEST_F(BakedMotion, WhatFadesIsStillBesideWhatMoves) {
  bake(std::string(kFade) +
           "size = 26\nposition = [0, 17, 0]\n[[emitter]]\nname = 'mover'\nbursts = [{ count = 1 }]\n"
           "lifetime = 16\nsize = 12\nposition = [-16, -20, 0]\nvelocity = [2, 0, 0]",
       "--motion-unit cell");
  for (int frame = 0; frame < 16; ++frame) {
    for (const vec2 place : {vec2(0, 17), vec2(8, 17), vec2(0, 26)})
      EXPECT_LT(glm::length(move_at(frame, place)), 0.1) << frame;
    EXPECT_LT(glm::distance(move_at(frame, {2 * frame - 16, -20}), vec2(2, 0)), 0.1) << frame;
  }
}

TEST_F(BakedMotion, WhatFadesAsItMovesHasItsTrueMove) {
  bake(std::string(kDrift) + kFade);
  expect_drift();
  EXPECT_LT(longest_move(), 3.3);
}

TEST_F(BakedMotion, GrowthIsMotion) {
  bake("size = 32\nsize_over_life = [[0, 1], [1, 2]]");
  EXPECT_NEAR(move_at(8, {14, 0}).x, 14.5 / 24, 0.1);
  EXPECT_NEAR(move_at(8, {0, -14}).y, -14.5 / 24, 0.1);
}

TEST_F(BakedMotion, IsInTheUnitThatTheSidecarNamesAndIsNotTaggedAsColour) {
  for (const std::string name : {"sheet", "cell"}) {
    bake(kDrift, name == "cell" ? "--motion-unit Cell" : "");
    EXPECT_EQ(sidecar["motion_unit"], name);
    expect_drift();
    EXPECT_EQ(files.read("a_motion.png").find("sRGB"), std::string::npos);
    EXPECT_NE(files.read("a.png").find("sRGB"), std::string::npos);
  }
}

TEST_F(BakedMotion, PlaysInItsUnitOnSpritesAndMeshes) {
  // A bar goes 8 texels right and up, in cells of 32 on a sheet of 2 by 1.
  Picture sheet{64, 32, {}};
  for (int at = 0; at < 64 * 32; ++at) {
    const int frame = at % 64 / 32;
    sheet.pixels.emplace_back(at % 32 / 2 == 4 + 4 * frame ? 255 : 0, at / 128 == 10 - 4 * frame ? 255 : 0, 0, 255);
  }
  save_png(sheet, files / "sheet.png");
  save_png({2, 1, {2, {255, 255, 0, 255}}}, files / "motion.png", ImageContent::data);
  for (const char* kind :
       {"[[emitter]]\nbursts = [{ count = 1 }]\nsize = 32", "[[mesh]]\nprimitive = 'quad'\nscale = 32\nlit = false"}) {
    // The two differ only in their unit, so they must not share a cached sheet.
    std::string scene = "camera = { position = [0, 0, 100], ortho_height = 32 }\n";
    for (const auto& [name, x] : {std::pair("sheet", -16), {"cell", 16}}) {
      scene += fmt::format(
          "{0}\nname = '{1}'\nposition = [{2}, 0, 0]\nimage = 'sheet.png'\nflipbook = {{ columns = 2, fps = 1, "
          "motion_vectors = 'motion.png', motion_scale = 0.25, motion_unit = '{1}' }}\n",
          kind, name, x);
    }
    files.write("play.toml", scene);
    ASSERT_EQ(shell("spindrift render play.toml --time 0.5 --size 64x32 -o halfway.png"), 0) << err();
    const Image halfway = load_image(files / "halfway.png");
    EXPECT_GT(halfway.at(32 + 12, 4).r, 0.98) << kind;
    EXPECT_GT(halfway.at(32 + 24, 16).g, 0.98) << kind;
    EXPECT_LT(halfway.at(12, 4).r, 0.02) << kind;
    EXPECT_GT(halfway.at(24, 16).g, 0.98) << kind;
  }
}

}  // namespace
}  // namespace spindrift::tests
