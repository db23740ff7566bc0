#include <set>

#include "tests/viewer/pictures.h"

namespace spindrift::tests {
namespace {

constexpr Pixel kBlack(0, 0, 0, 255);
constexpr const char* kWall = "[[mesh]]\nprimitive = 'quad'\nscale = 64\n";
constexpr const char* kOneParticle = "[[emitter]]\nbursts = [{ count = 1 }]\nlifetime = 10\nlit = false\n";

float red_in_middle(const Picture& picture) { return to_linear(picture.at(32, 32).r / 255.0F); }

class MeshPicture : public PictureTest {
 protected:
  Picture draw_wall(std::string_view keys, double time = 0) const {
    return draw(fmt::format("{}{}", kWall, keys), time);
  }
  Picture draw_unlit_wall(std::string_view keys, double time = 0) const {
    return draw_wall(fmt::format("lit = false\n{}", keys), time);
  }
};
ON_EACH_PATH(MeshPicture);

TEST_P(MeshPicture, AnUnlitImageIsItsOwnPixelsAndTilesFromTheBottomLeft) {
  const auto pattern = [](int x, int y) { return Pixel(x * 4, y * 4, (x * 37 + y * 11) % 256, 255); };
  make_sheet(64, 64, pattern);
  const Picture plain = draw_unlit_wall("image = 'sheet.png'");
  const Picture moved = draw_unlit_wall("image = 'sheet.png'\ntiling = [-1, 1]\noffset = [0, 0.25]");
  for (int index = 0; index < 64 * 64; ++index) {
    ASSERT_EQ(difference(plain.pixels[index], pattern(index % 64, index / 64)), 0) << index;
    ASSERT_EQ(difference(moved.pixels[index], pattern(63 - index % 64, (index / 64 + 48) % 64)), 0) << index;
  }
}

TEST_P(MeshPicture, LightFollowsLambertsLawOnEitherSideAndInAMirror) {
  const char* light = "\n[light]\ndirection = [0, 4, 3]\nintensity = 0.5\nambient = 0.1";
  for (const char* keys :
       {"", "rotation = [0, 180, 0]", "snow.level = 0", "color = '#ffffff'\nblack_hole.control = 0"}) {
    EXPECT_NEAR(red_in_middle(draw_wall(std::string(keys) + light)), 0.4, 0.005) << keys;
  }
  EXPECT_NEAR(red_in_middle(draw(std::string("[[mesh]]\nprimitive = 'cube'\nscale = [-9, 9, 9]") + light)), 0.4, 0.005);
  EXPECT_NEAR(red_in_middle(draw_wall(std::string("color_add = '#800000'") + light)), 0.616, 0.005);
}

TEST_P(MeshPicture, SnowCoversByTheNormalInTheWorld) {
  const auto cover = [&](const char* snow) {
    // The wall's normal has 0.25 of the way up.
    return red_in_middle(
        draw_unlit_wall(fmt::format("color = '#000000'\nrotation = [-14.4775, 0, 0]\nsnow = {}", snow)));
  };
  EXPECT_NEAR(cover("{ level = 0.9, wetness = 0.3 }"), 0.5, 0.005);
  EXPECT_EQ(cover("{ level = 0.76, wetness = 0 }"), 1);
  EXPECT_EQ(cover("{ level = 0.74, wetness = 0 }"), 0);
  EXPECT_EQ(cover("{ level = 0, wetness = 0, direction = [0, 0.25, 0.968246] }"), 0);
  EXPECT_NEAR(cover("{ level = 1, wetness = 0.1, color = '#800000' }"), 0.216, 0.005);
}

TEST_P(MeshPicture, ANormalMapTiltsBothTheSnowAndTheLight) {
  make_sheet(2, 1, [](int x, int) { return x == 0 ? Pixel(128, 204, 230, 255) : Pixel(204, 128, 230, 255); });
  const Picture snowed = draw_unlit_wall("normal_map = 'sheet.png'\ncolor = '#000000'\nsnow.level = 0.8");
  EXPECT_EQ(difference(snowed.at(4, 32), kWhite), 0);
  EXPECT_EQ(difference(snowed.at(60, 32), kBlack), 0);
  const Picture lit = draw_wall("normal_map = 'sheet.png'\n[light]\ndirection = [1, 0, 0]\nambient = 0");
  EXPECT_NEAR(to_linear(lit.at(4, 32).r / 255.0F), 0, 0.01);
  EXPECT_NEAR(to_linear(lit.at(60, 32).r / 255.0F), 0.6, 0.01);
}

TEST_P(MeshPicture, FlipbooksBlendWithoutBleedingOnMeshesAndMeshParticles) {
  make_sheet(32, 24, [](int x, int y) {
    return x / 4 + y / 4 * 8 == 7 ? kRed : x / 4 + y / 4 * 8 == 8 ? kBlue : kGreen;
  });
  const char* sheet = "image = 'sheet.png'\nflipbook = { columns = 8, rows = 6, fps = 10 }";
  for (const Picture& picture :
       {draw_unlit_wall(sheet, 0.75), draw(fmt::format("{}mesh = 'quad'\nsize = 64\n{}", kOneParticle, sheet), 0.75)}) {
    for (const Pixel pixel : picture.pixels) ASSERT_LE(difference(pixel, {188, 0, 188, 255}), 1);
  }
}

TEST_P(MeshPicture, EdgesAreSmoothAndHideSpritesBehindThem) {
  make_sheet(1, 1, [](int, int) { return kWhite; });
  const auto with_sprite_at = [&](int depth) {
    return draw(fmt::format(R"(
      [[mesh]]
      primitive = "quad"
      scale = 32
      rotation = [0, 0, 20]
      color = "#000000"
      [[emitter]]
      bursts = [{{ count = 1 }}]
      image = "sheet.png"
      size = 100
      position = [0, 0, {}])",
                            depth));
  };
  EXPECT_EQ(total_red(with_sprite_at(1)), 64 * 64);
  EXPECT_NEAR(total_red(with_sprite_at(-1)), 64 * 64 - 32 * 32, 4);
  for (const Picture& picture : {with_sprite_at(-1), draw_unlit_wall("rotation = [0, 0, 20]")}) {
    std::set<int> levels;
    for (const Pixel pixel : picture.pixels) levels.insert(pixel.r);
    EXPECT_GT(levels.size(), 3) << "black, white and the shares between";
  }
}

TEST_P(MeshPicture, TranslucentMeshesBlendFromFarToNear) {
  const Picture picture = draw_unlit_wall(fmt::format(
      "color = [1, 0, 0, 0.5]\nposition = [0, 0, 1]\n{}name = 'far'\nlit = false\ncolor = [0, 0, 1, 0.5]", kWall));
  EXPECT_LE(difference(picture.at(20, 30), {188, 0, 137, 255}), 1);
  const Picture added = draw_unlit_wall("color = '#ff0000'\nblend = 'additive'\n[render]\nclear_color = '#0000ff'");
  EXPECT_EQ(difference(added.at(20, 30), {255, 0, 255, 255}), 0);
}

TEST_P(MeshPicture, AMeshParticleSpinsAboutItsAxisOrFollowsItsVelocity) {
  const auto area = [&](const char* keys, double time) {
    return total_red(draw(fmt::format("{}mesh = 'quad'\nsize = 32\n{}", kOneParticle, keys), time));
  };
  EXPECT_NEAR(area("axis = [0, 1, 0]\nspin = 30", 0), 1024, 1);
  EXPECT_NEAR(area("axis = [0, 1, 0]\nspin = 30", 2), 512, 8);
  EXPECT_NEAR(area("axis = [0, 0, 1]\nspin = 30", 2), 1024, 8);
  EXPECT_NEAR(area("align = 'velocity'\nvelocity = [8, 0, 0]\nstretch = 2", 0), 1536, 8);
  EXPECT_NEAR(area("align = 'velocity'\nvelocity = [0, 0, 1]", 0), 0, 1);
}

TEST_P(MeshPicture, AMeshParticleIsDrawnBesideAdditiveDots) {
  const char* dots = "[[emitter]]\nname = 'dots'\nrate = 9\nblend = 'additive'\ncolor = '#00ff00'\n";
  EXPECT_NEAR(total_red(draw(fmt::format("{}mesh = 'quad'\nsize = 32\n{}", kOneParticle, dots), 0.5)), 1024, 1);
}

TEST_P(MeshPicture, EveryMeshParticleOfEveryBatchIsDrawnOnce) {
  for (const char* blend : {"opaque", "alpha", "additive"}) {
    const Picture picture = draw(fmt::format(R"(
      [[emitter]]
      shape = {{ type = "grid", counts = [64, 64, 1], spacing = 1 }}
      bursts = [{{ count = 3000 }}]
      mesh = "quad"
      size = 1
      lit = false
      blend = "{}")",
                                             blend));
    EXPECT_EQ(total_red(picture), 3000) << blend;
  }
}

TEST_P(MeshPicture, ADeformedMeshIsDrawnAsItStandsAtEachTime) {
  const Scene scene = scene_of(fmt::format("{}lit = false\nblack_hole.control.keys = [[1, 0], [2, 2]]", kWall));
  for (const bool interop : {true, false}) {
    std::vector<double> areas;
    for (const Picture& picture : draw_at(scene, {0, 0.5, 2, 3, 0.5}, interop)) areas.push_back(total_red(picture));
    EXPECT_THAT(areas, testing::ElementsAre(4096, 4096, 0, 0, 4096));
  }
}

TEST_P(MeshPicture, WithNoCameraTheViewFitsAMesh) {
  const Scene scene = parse_scene("mesh = [{ primitive = 'quad', lit = false, scale = 0.003, position = [1, 2, 3] }]");
  const Picture picture = draw_at(scene, {0}).front();
  EXPECT_GT(total_red(picture), 64 * 64 / 2);
  EXPECT_EQ(difference(picture.at(0, 32), kBlack), 0);
}

TEST_P(MeshPicture, TheBuiltInScenesOfMeshesAndBackgroundsMove) {
  for (const char* name : {"campfire", "snow", "black_hole", "parallax", "debris"}) {
    const auto pictures = draw_at(load_scene(name), {1, 4});
    int changed = 0;
    for (size_t index = 0; index < pictures[0].pixels.size(); ++index) {
      changed += difference(pictures[0].pixels[index], pictures[1].pixels[index]) > 8 ? 1 : 0;
    }
    EXPECT_GT(changed, 100) << name;
  }
}

TEST_P(MeshPicture, BackgroundsScrollLeftAndStackByAlphaForAHundredDays) {
  make_sheet(64, 64, [](int x, int) { return x == 40 ? kRed : Pixel(0); });
  const char* layers = R"(
    [[background]]
    color = "#0000ff"
    [[background]]
    image = "sheet.png"
    scroll = [0.1, 0]
    color = [1, 1, 1, 0.5])";
  for (const double time : {2.5, 100 * 86400 + 2.5}) {
    const Picture picture = draw(layers, time);
    for (int x = 0; x < 64; ++x) EXPECT_LE(difference(picture.at(x, 9), x == 24 ? Pixel(188, 0, 188, 255) : kBlue), 1);
  }
}

}  // namespace
}  // namespace spindrift::tests
