#include "tests/viewer/pictures.h"

namespace spindrift::tests {
namespace {

class Shading : public PictureTest {
 protected:
  static std::string sprite(std::string_view name, std::string_view keys) {
    return fmt::format("[[emitter]]\nname = '{}'\nbursts = [{{ count = 1 }}]\nlifetime = 10\n{}\n", name, keys);
  }
};
ON_EACH_PATH(Shading);

TEST_P(Shading, BlendModesInterleaveByDepth) {
  make_sheet(1, 1, [](int, int) { return kWhite; });
  const auto square = [](const char* name, int z, const char* keys) {
    return sprite(name, fmt::format("image = 'sheet.png'\nsize = 20\nposition = [0, 0, {}]\n{}", z, keys));
  };
  // Named so that their order in memory is not that of depth.
  const glm::vec4 light = draw_light(square("a", 2, "blend = 'additive'\ncolor = [0, 1, 0]") +
                                     square("b", 3, "blend = 'premultiplied'\ncolor = [0, 0, 1, 0.25]") +
                                     square("c", 0, "blend = 'additive'\ncolor = [1, 0, 0]\nintensity = 8") +
                                     square("d", 1, "color = [0, 0, 0, 0.5]"))
                              .at(32, 32);
  EXPECT_LT(glm::distance(light, glm::vec4(8 * 0.5 * 0.75, 0.75, 0.25, 1)), 1e-3);
}

TEST_P(Shading, MotionVectorsMoveAFeatureInPlaceOfFadingIt) {
  // A bar goes 8 texels right and a dash 8 texels up, in cells of 32, on a sheet of 64 by 32.
  make_sheet(64, 32, [](int x, int y) {
    const int frame = x / 32;
    return Pixel(x % 32 / 2 == 4 + 4 * frame ? 255 : 0, y / 2 == 10 - 2 * frame ? 255 : 0, 0, 255);
  });
  make_sheet(16, 8, [](int, int) { return Pixel(255, 255, 0, 255); }, "motion.png");
  const std::string book =
      "image = 'sheet.png'\nflipbook = { columns = 2, fps = 1, motion_vectors = 'motion.png', motion_scale = 0.125 }\n";
  for (const std::string& toml :
       {sprite("a", "size = 32\n" + book), "[[mesh]]\nprimitive = 'quad'\nscale = 32\nlit = false\n" + book}) {
    const Picture halfway = draw(toml, 0.5);
    EXPECT_GE(halfway.at(16 + 12, 24).r, 254) << toml;
    EXPECT_LE(halfway.at(16 + 8, 24).r + halfway.at(16 + 16, 24).r, 2) << toml;
    EXPECT_GE(halfway.at(40, 16 + 18).g, 254) << toml;
  }
}

TEST_P(Shading, ASoftSpriteFadesAsItNearsAMesh) {
  make_sheet(1, 1, [](int, int) { return kWhite; });
  for (const char* kind : {"size = 20", "size = 2\nblend = 'additive'", "size = 1\nblend = 'additive'"}) {
    for (const double gap : {-1.0, 1.0, 3.0, 9.0}) {
      const Image image = draw_light(
          "[[mesh]]\nprimitive = 'quad'\nscale = 64\ncolor = '#000000'\n" +
          sprite("a", fmt::format("image = 'sheet.png'\nsoft = 4\nposition = [0.5, -0.5, {}]\n{}", gap, kind)));
      EXPECT_NEAR(image.at(32, 32).r, std::clamp(gap / 4, 0.0, 1.0), 0.02) << kind << gap;
    }
  }
}

TEST_P(Shading, AnOpaqueParticleIsALitSphere) {
  const std::string scene = "[light]\ndirection = [1, 0, 0]\nambient = 0.25\n";
  const Image image = draw_light(scene + sprite("a", "size = 60\nblend = 'opaque'\nangle = 70"));
  for (const int x : {10, 31, 40, 55}) EXPECT_NEAR(image.at(x, 30).r, 0.25 + std::max((x - 31.5) / 30, 0.0), 2e-3) << x;
  EXPECT_EQ(image.at(3, 3).r, 0);
  EXPECT_NEAR(draw_light(scene + sprite("a", "size = 60\nblend = 'opaque'\nlit = false")).at(10, 30).r, 1, 1e-3);

  const auto total = [&](double size) {
    double sum = 0;
    for (const glm::vec4& pixel :
         draw_light(scene + sprite("a", fmt::format("size = {}\nblend = 'opaque'", size))).pixels)
      sum += pixel.r;
    return sum / (size * size);
  };
  EXPECT_NEAR(total(0.3), total(60), 0.005) << "a tiny sphere has a large one's mean";
}

TEST_P(Shading, SpheresCutEachOtherAndMeshesByTheirSurfaces) {
  const std::string light = "[light]\nintensity = 0\nambient = 1\n";
  // The large one's centre is farther, but it bulges in front.
  const std::string large = sprite("large", "size = 60\nblend = 'opaque'\ncolor = '#ff0000'");
  const Picture picture =
      draw(light + large + sprite("small", "size = 20\nposition = [20, 0, 12]\nblend = 'opaque'\ncolor = '#00ff00'"));
  for (int x = 34; x < 61; ++x) {
    const double along = x - 31.5;
    const double lead =
        12 + std::sqrt(std::max(99.75 - std::pow(along - 20, 2), 0.0)) - std::sqrt(899.75 - along * along);
    if (std::abs(lead) > 0.3) {
      EXPECT_LE(difference(picture.at(x, 32), lead > 0 ? kGreen : kRed), 1) << x;
    }
  }

  const Picture sunk =
      draw(light + large + "[[mesh]]\nprimitive = 'quad'\nscale = 64\nposition = [0, 0, 24]\ncolor = '#0000ff'");
  EXPECT_EQ(difference(sunk.at(32 + 16, 32), kRed), 0);
  EXPECT_EQ(difference(sunk.at(32 + 19, 32), kBlue), 0) << "the cap has a radius of 18";
}

TEST_P(Shading, ExposureIsInStopsAndTheFilmicCurveKeepsMiddleGrey) {
  const auto level = [&](std::string_view keys) {
    return draw(fmt::format("[render]\nclear_color = '#767676'\n{}", keys)).at(5, 5).r;
  };
  EXPECT_EQ(level(""), 0x76);
  EXPECT_NEAR(to_linear(level("exposure = 2") / 255.0F), 4 * to_linear(0x76 / 255.0F), 0.005);
  EXPECT_NEAR(level("tonemap = 'filmic'"), 0x76, 1);
  EXPECT_EQ(level("exposure = 3"), 255);
  EXPECT_LT(level("exposure = 3\ntonemap = 'filmic'"), level("exposure = 5\ntonemap = 'filmic'"));
}

TEST_P(Shading, BloomSpreadsLightAndMakesNone) {
  make_sheet(1, 1, [](int, int) { return kWhite; });
  const Image image = draw_light(
      "[render]\nbloom = 0.25\n" + sprite("a", "image = 'sheet.png'\nsize = 2\nintensity = 100"), {253, 192});
  double total = 0;
  for (const glm::vec4& pixel : image.pixels) total += pixel.r;
  EXPECT_NEAR(total, 36 * 100, 10);
  EXPECT_GT(image.at(126, 96).r, 75);
  EXPECT_GT(image.at(136, 96).r, image.at(146, 96).r);
  EXPECT_GT(image.at(146, 96).r, 0.01);
  EXPECT_NEAR(image.at(0, 0).a, 1, 1e-6);
}

using Paths = PictureTest;
ON_EACH_DEVICE(Paths);

TEST_P(Paths, AgreeOnEveryBuiltInScene) {
  for (const std::string& name : built_in_scenes()) {
    Scene scene = load_scene(name);
    if (const double most = sized(1e5, 5e3); estimate_peak(scene).alive > most) scale_to_count(scene, most);
    Simulation simulation(scene, options());
    const auto picture_by = [&](viewer::SpritePath sprites) {
      viewer::Renderer renderer(simulation, {.sprites = sprites});
      renderer.draw(sized(1.5, 0.3), sized<glm::ivec2>({480, 270}, {160, 90}));
      return renderer.picture();
    };
    const Picture by_gl = picture_by(viewer::SpritePath::gl);
    EXPECT_GT(total_red(by_gl), sized(10.0, 0.1)) << name;
    EXPECT_GE(psnr(by_gl, picture_by(viewer::SpritePath::compute)), 40) << name;
  }
}

}  // namespace
}  // namespace spindrift::tests
