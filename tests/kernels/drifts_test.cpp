// The shape that settled snow takes.

#include "tests/measures.h"

namespace spindrift::tests {
namespace {

struct Blanket {
  double volume = 0;
  double steepest = 0;   // the rise along an edge, over its length
  double roughness = 0;  // the root mean square of that
  double deepest = 0;
  double landed = 0;  // m³
};

class Drifts : public OnEachDevice {
 protected:
  /// 4,000 flakes fall straight down from a disc.
  static Blanket blanket_of(const std::string& mesh, double radius, double flake_volume, double depth) {
    Simulation simulation = start(fmt::format(R"([[mesh]]
      {}
      snow.level = 0
      snow.depth = {}
      snow.settle.volume = {}
      [[emitter]]
      position = [0.01, 2, 0.02]
      shape = {{ type = "disc", radius = {} }}
      bursts = [{{ count = 4000 }}]
      velocity = [0, -100, 0])",
                                              mesh, depth, flake_volume, radius));
    const std::vector<Vertex> bare = simulation.read_mesh(0);
    simulation = run(simulation.scene(), 0.05);
    const std::vector<Vertex> snowed = simulation.read_mesh(0);
    const auto rise_of = [&](uint32_t vertex) { return 1.0 * snowed[vertex].position.y - bare[vertex].position.y; };

    Blanket blanket{.landed = flake_volume * static_cast<double>(simulation.census().settled[0])};
    double edges = 0;
    for (const glm::uvec3 triangle : simulation.scene().meshes[0].source.geometry->triangles) {
      const auto corner = [&](int index) { return glm::dvec3(bare[triangle[index % 3]].position); };
      for (int index = 0; index < 3; ++index) {
        const double rise = rise_of(triangle[index]);
        const double length = glm::distance(corner(index), corner(index + 1));
        const double slope = length > 1e-6 ? (rise - rise_of(triangle[(index + 1) % 3])) / length : 0;
        blanket.volume += glm::cross(corner(1) - corner(0), corner(2) - corner(0)).y / 6 * rise;
        blanket.deepest = std::max(blanket.deepest, rise);
        blanket.steepest = std::max(blanket.steepest, std::abs(slope));
        blanket.roughness += slope * slope;
        edges += rise > 0 ? 1 : 0;
      }
    }
    blanket.roughness = std::sqrt(blanket.roughness / edges);
    return blanket;
  }
};
ON_EACH_DEVICE(Drifts);

TEST_P(Drifts, OfFlakesThatAreLargerThanTheTrianglesAreABlanket) {
  for (const char* mesh : {"primitive = 'plane'", "primitive = 'plane'\nsegments = 3\nscale = [1, 1, 0.5]",
                           "primitive = 'sphere'", "primitive = 'cube'\nscale = 0.8\nrotation = [20, 0, 30]"}) {
    SCOPED_TRACE(mesh);
    const Blanket blanket = blanket_of(fmt::format("{}\nsnow.detail = 0.025", mesh), 0.75, 1e-5, 0.1);
    EXPECT_GT(blanket.landed, 0.01);
    EXPECT_NEAR(blanket.volume / blanket.landed, 0.96, 0.05) << "a little slides round to the underside, and is lost";
    EXPECT_LT(blanket.steepest, 0.6);
    EXPECT_LT(blanket.roughness, 0.15);
  }
}

TEST_P(Drifts, FromOnePointAreAConeAtTheAngleOfReposeWithTheVolumeThatFell) {
  for (const auto& [detail, flake_volume] : {std::pair(0.02, 1e-5), {0.02, 1e-7}, {0.1, 1e-5}, {0.03, 3e-6}}) {
    SCOPED_TRACE(fmt::format("{} m, {} m³", detail, flake_volume));
    const Blanket cone =
        blanket_of(fmt::format("primitive = 'plane'\nscale = 1.6\nsnow.detail = {}", detail), 0, flake_volume, 1);
    EXPECT_NEAR(cone.volume / cone.landed, 1, 1e-4);
    EXPECT_LT(cone.steepest, 1);
    const double height_at_45_degrees = std::cbrt(3 * cone.landed / kPi);
    EXPECT_GT(cone.deepest, 0.55 * height_at_45_degrees);
    EXPECT_LT(cone.deepest, height_at_45_degrees);
  }
}

TEST_P(Drifts, ThatAreShallowerThanAFlakeIsWideStillFill) {
  for (const auto& [depth, flake_volume] : {std::pair(0.01, 1e-5), {0.03, 1e-5}, {0.1, 1e-3}}) {
    const Blanket full = blanket_of("primitive = 'plane'\nscale = 2\nsnow.detail = 0.03", 0, flake_volume, depth);
    EXPECT_NEAR(full.deepest, depth, 1e-6);
  }
}

TEST_P(Drifts, ThatAreFullHaveSlopingSidesAndStopSpreading) {
  const Blanket full = blanket_of("primitive = 'plane'\nscale = 3\nsnow.detail = 0.04", 0.5, 1e-3, 0.1);
  EXPECT_FLOAT_EQ(full.deepest, 0.1);
  EXPECT_LT(full.steepest, 1);
  EXPECT_GT(full.volume, kPi * 0.5 * 0.5 * 0.1);
  EXPECT_LT(full.volume, kPi * 1.1 * 1.1 * 0.1);
}

}  // namespace
}  // namespace spindrift::tests
