#include "spindrift/painter.h"

#include <fmt/format.h>

#include "kernels/device/device.h"
#include "tests/support.h"

namespace spindrift::tests {
namespace {

class Painting : public OnEachDevice {
 protected:
  void SetUp() override {
    OnEachDevice::SetUp();
    save_png({1, 1, {Picture::Pixel(255)}}, scratch_ / "white.png");
  }

  /// One emitter of white squares.
  Scene squares(std::string_view keys) const {
    return parse_scene(fmt::format("[[emitter]]\nimage = 'white.png'\n{}", keys), scratch_ / "scene.toml");
  }

  /// A metre is a pixel.
  static Image paint(Painter& painter, double time, glm::ivec2 size) {
    painter.begin(time, {.eye = {0, 0, 1000}, .ortho_height = static_cast<float>(size.y)}, size);
    painter.finish();
    return painter.image();
  }
  static Image paint(const Scene& scene, double time, glm::ivec2 size, const Options& chosen = options()) {
    Simulation simulation(scene, chosen);
    Painter painter(simulation);
    return paint(painter, time, size);
  }
  static glm::dvec4 total_of(const Image& image) {
    glm::dvec4 total(0);
    for (const glm::vec4& pixel : image.pixels) total += pixel;
    return total;
  }

 private:
  Scratch scratch_;
};
ON_EACH_DEVICE(Painting);

TEST_P(Painting, SumsNeitherOverflowNorLoseFaintLight) {
  for (const double intensity : {1e-7, 0.3, 15.0, 5000.0}) {
    const Scene scene =
        squares(fmt::format("bursts = [{{ count = 200000 }}]\nshape = {{ type = 'box', size = [2, 2, 0] }}\nsize = "
                            "1\nblend = 'additive'\ncolor = [1, 0, 1]\nintensity = {}",
                            intensity));
    const glm::dvec4 total = total_of(paint(scene, 0, {8, 8})) / (200000 * intensity);
    const double tolerance = intensity < 1e-6 ? 0.05 : 1e-3;
    EXPECT_NEAR(total.r, 1, tolerance) << intensity;
    EXPECT_EQ(total.g, 0) << intensity << ": red's carries must not show";
    EXPECT_NEAR(total.b, 1, tolerance) << intensity;
  }
}

TEST_P(Painting, APictureThatOverflowsIsDrawnAgainWithoutSteppingAgain) {
  const Scene scene = squares("rate = 20000\nvelocity = [1, 0, 0]\nsize = 1\nblend = 'additive'");
  Simulation simulation(scene, options());
  Painter painter(simulation);
  for (const double time : {0.5, 0.75}) {
    EXPECT_NEAR(total_of(paint(painter, time, {8, 8})).r / (20000 * time), 1, 1e-3);
    EXPECT_EQ(simulation.hash(), run(scene, time).hash());
  }
}

TEST_P(Painting, DotsThatWaitForAMeshAreHiddenByItAndStepOnce) {
  const Scene scene = squares(
      "rate = 8000\nshape = { type = 'box', size = [10, 10, 100] }\nsize = 0.5\nblend = 'additive'\n"
      "[[mesh]]\nprimitive = 'quad'");
  const View view{.eye = {0, 0, 1000}, .ortho_height = 16};
  const std::vector wall(size_t{16} * 16, glm::vec4(view.origin().z));
  Simulation simulation(scene, options());
  Painter painter(simulation);
  painter.draw(0.5, view, {16, 16}, [&] { painter.finish({.mesh_distances = wall.data(), .on_host = true}); });
  const auto in_front = std::ranges::count_if(simulation.read_particles(),
                                              [](const ParticleState& particle) { return particle.position.z > 0; });
  EXPECT_NEAR(total_of(painter.image()).r, 0.25 * static_cast<double>(in_front), 1);

  EXPECT_THROW(painter.draw(0.75, view, {16, 16}, [] { throw std::runtime_error("given up"); }), std::runtime_error);
  EXPECT_EQ(simulation.hash(), run(scene, 0.75).hash());
}

TEST_P(Painting, DotsSmallSpritesAndLargeOnesOfOneEmitterAllCount) {
  for (const char* sizes : {"[0, 1.002]", "[0, 12]"}) {
    const Scene scene =
        squares(fmt::format("rate = 30000\nlifetime = [0.2, 1]\nshape = {{ type = 'box', size = [40, 40, 0] }}\nblend "
                            "= 'additive'\nsize = {}",
                            sizes));
    Simulation simulation(scene, options());
    Painter painter(simulation);
    for (const double time : {1.0, 1.11, 0.3}) {
      const double total = total_of(paint(painter, time, {64, 64})).r;
      double area = 0;
      for (const ParticleState& particle : simulation.read_particles()) area += particle.size * particle.size;
      EXPECT_NEAR(total / area, 1, 1e-4) << sizes << time;
    }
  }
}

TEST_P(Painting, NoneOfManySpritesOverEveryTileIsDropped) {
  // A strip has many tiles and few pixels.
  const int count = sized(4500, 45);
  const Image image =
      paint(squares(fmt::format("bursts = [{{ count = {} }}]\nsize = 1e5\nblend = 'additive'", count)), 0, {16384, 1});
  EXPECT_EQ(image.at(0, 0).r, count);
  EXPECT_EQ(image.at(16383, 0).r, count);
}

TEST_P(Painting, StoppingEarlyMatchesBlendingEverySpriteInOrder) {
  const Scene scene = squares(
      "bursts = [{ count = 150000 }]\nshape = { type = 'box', size = [90, 60, 50] }\nsize = [2, 6]\ncolor = "
      "['#ff000008', '#2080ff30']");
  Simulation simulation(scene, options());
  Painter painter(simulation);
  const Image image = paint(painter, 0, {100, 70});
  std::vector<ParticleState> particles = simulation.read_particles();
  std::ranges::stable_sort(particles, {}, [](const ParticleState& particle) { return particle.position.z - 1000; });
  for (const glm::ivec2 pixel : {glm::ivec2(50, 35), {31, 32}, {3, 40}, {96, 66}, {64, 5}}) {
    vec3 expected(0);
    for (const ParticleState& particle : particles) {
      const vec2 gap = glm::abs(vec2(pixel.x - 49.5, 34.5 - pixel.y) - vec2(particle.position));
      const vec2 cover = glm::clamp((particle.size + 1) / 2 - gap, 0.0F, 1.0F);
      expected = glm::mix(expected, vec3(particle.color), particle.color.a * cover.x * cover.y);
    }
    EXPECT_LT(glm::distance(vec3(image.at(pixel.x, pixel.y)), expected), 3e-3) << pixel.x;
  }
}

// A GPU splits such a tile by depth.
TEST_P(Painting, ACrowdedTileKeepsTheOrderOfItsSprites) {
  const auto layer = [](const char* name, int depth, const char* color) {
    return fmt::format("name = '{}'\nposition = [0, 0, {}]\ncolor = {}\nbursts = [{{ count = 3000 }}]\nsize = 9\n",
                       name, depth, color);
  };
  const std::string next = "[[emitter]]\nimage = 'white.png'\n";
  const Scene scene = squares(layer("a", 0, "[0, 1, 0, 3e-4]") + next + layer("b", 9, "[1, 0, 0, 3e-4]") + next +
                              layer("c", -9, "[0, 0, 1, 3e-4]"));
  const glm::vec4 pixel = paint(scene, 0, {16, 16}).at(8, 8);
  const double passed = std::pow(1 - 3e-4, 3000);
  EXPECT_NEAR(pixel.r, 1 - passed, 1e-3);
  EXPECT_NEAR(pixel.g, (1 - passed) * passed, 1e-3);
  EXPECT_NEAR(pixel.b, (1 - passed) * passed * passed, 1e-3);
}

TEST_P(Painting, AMillionSpritesLargerThanThePictureEndAtTheFirstFew) {
  const glm::ivec2 size = sized<glm::ivec2>({1920, 1080}, {192, 108});
  const std::string burst = fmt::format("bursts = [{{ count = {} }}]\n", sized(1000000, 20000));
  const Image image = paint(squares(burst + "size = 1e5\ncolor = '#ffffff80'"), 0, size);
  EXPECT_NEAR(image.at(size.x - 1, size.y - 1).r, 1, 1e-5);
}

TEST_P(Painting, OnlySpritesInViewAreListed) {
  Simulation simulation(
      squares("bursts = [{ count = 10000 }]\nshape = { type = 'box', size = [1000, 1, 4000] }\nsize = 9"), options());
  Painter painter(simulation, Painter::Sprites::listed);
  painter.begin(0, {.eye = {0, 0, 1000}, .ortho_height = 100}, {100, 100});
  const auto in_view = std::ranges::count_if(simulation.read_particles(), [](const ParticleState& particle) {
    return std::abs(particle.position.x) < 49.5 + 5 && particle.position.z <= 1000;
  });
  EXPECT_GT(in_view, 500);
  EXPECT_EQ(painter.list_sprites().sprites.size() / SpriteList::kSpriteBytes, in_view);
}

TEST_P(Painting, APictureDependsOnNeitherThreadsNorEarlierPictures) {
  for (const char* blend : {"'additive'", "'additive'\nalign = 'velocity'", "'alpha'", "'opaque'"}) {
    const Scene scene = squares(fmt::format(
        "rate = 40000\nlifetime = [0.2, 1]\nradial_speed = [5, 40]\nsize = [0, 5]\nspin = 90\ncolor = ['#ff000040', "
        "'#00ffff']\nblend = {}",
        blend));
    Simulation simulation(scene, options());
    Painter painter(simulation);
    paint(painter, 0.4, {200, 100});
    painter.begin(0.9, {}, {50, 50});  // and never finished
    const Image image = paint(painter, 1.23, {97, 61});
    for (int bits = 128; bits <= kernels::widest_vector_bits(); bits *= 2) {
      EXPECT_TRUE(image.pixels ==
                  paint(scene, 1.23, {97, 61}, {.device = GetParam(), .threads = 3, .vector_bits = bits}).pixels)
          << blend;
    }
  }
}

}  // namespace
}  // namespace spindrift::tests
