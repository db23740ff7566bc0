#include "host/geometry/roofs.h"

#include <fmt/format.h>

#include "tests/support.h"

namespace spindrift::tests {
namespace {

/// How many roofs are found over each mesh.
std::vector<size_t> roofs_over_each(const std::string& toml, double seconds = 0) {
  Scene scene = parse_scene(toml);
  load_meshes(scene);
  const auto device = kernels::open_cpu(1);
  Arena arena(*device);
  Trees trees(arena);
  Roofs roofs(scene, trees);
  roofs.place(seconds);
  std::vector<size_t> counts(scene.meshes.size());
  for (size_t mesh = 0; mesh < counts.size(); ++mesh) counts[mesh] = roofs.over(mesh).size();
  return counts;
}

std::string cube_at(std::string_view position, std::string_view direction = "[0, 1, 0]") {
  return fmt::format(
      "[[mesh]]\nname = '{0}'\nprimitive = 'cube'\nposition = {0}\nsnow = {{ shelter = true, detail = 9, direction = "
      "{1} }}\n",
      position, direction);
}

TEST(Roofs, OfMeshesThatAreFarApartAreOnlyThemselves) {
  std::string toml;
  for (int index = 0; index < 200; ++index) toml += cube_at(fmt::format("[{}, 0, {}]", index % 20 * 9, index / 20 * 9));
  EXPECT_THAT(roofs_over_each(toml), testing::Each(1));
}

TEST(Roofs, AreFoundAsFarAsTheConeOfSnowSpreads) {
  // At 1,000 m the cone reaches 50 m to each side.
  const std::string ground = cube_at("[0, 0, 0]", "[1, 0, 0]");
  EXPECT_EQ(roofs_over_each(ground + cube_at("[1000, 50.9, 0]"))[0], 2);
  EXPECT_EQ(roofs_over_each(ground + cube_at("[1000, 70, 0]"))[0], 1);
  EXPECT_EQ(roofs_over_each(ground + cube_at("[-1000, 0, 0]"))[0], 1);
}

TEST(Roofs, AreFoundWhereTheyHaveMovedTo) {
  const std::string toml = cube_at("[0, 0, 0]") + cube_at("{ keys = [[0, [90, 5, 0]], [1, [0, 5, 0]]] }");
  EXPECT_EQ(roofs_over_each(toml, 0)[0], 1);
  EXPECT_EQ(roofs_over_each(toml, 1)[0], 2);
}

}  // namespace
}  // namespace spindrift::tests
