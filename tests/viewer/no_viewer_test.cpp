// The program as it is built with SPINDRIFT_VIEWER off, beside the whole one.

#include "tests/cli/program.h"

namespace spindrift::tests {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using NoViewer = Program;

TEST_F(NoViewer, RendersAndBakesSpritesToTheSameBytes) {
  for (const char* command : {"render fountain --count 5k --time 1.01 --size 64x36",
                              "render fountain --count 5k --time 1 --size 64x36 --set emitter.spray.blend=alpha",
                              "bake fountain --count 1k --grid 2x2 --cell 16"}) {
    ASSERT_EQ(shell(fmt::format("spindrift {0} -o with.png && spindrift_no_viewer {0} -o without.png", command)), 0)
        << err();
    EXPECT_TRUE(files.read("with.png") == files.read("without.png")) << command;
  }
}

TEST_F(NoViewer, TimesPictures) {
  ASSERT_EQ(shell("spindrift_no_viewer bench fountain --count 1k --draw --size 32x32 --json"), 0) << err();
  EXPECT_GT(nlohmann::json::parse(out())["results"][0]["stages"]["tone map"], 0);
}

TEST_F(NoViewer, RefusesWhatNeedsOpenGlAndNamesIt) {
  files.write("mesh.toml", "mesh = [{ primitive = 'cube' }]");
  files.write("mesh_particles.toml", "emitter = [{ rate = 9, mesh = 'cube' }]");
  const std::vector<std::pair<const char*, const char*>> cases{
      {"render mesh.toml --time 0 -o a.png", "meshes"},
      {"bake mesh_particles.toml -o a.png", "meshes"},
      {"render parallax --time 0 -o a.png", "backgrounds"},
      {"bench parallax --draw", "backgrounds"},
      {"render fountain --count 1k --time 0 --sprites gl -o a.png", "--sprites gl"},
      {"view fountain", "window"},
  };
  for (const auto& [arguments, cause] : cases) {
    EXPECT_EQ(shell(fmt::format("spindrift_no_viewer {}", arguments)), 1) << arguments;
    EXPECT_THAT(err(), AllOf(HasSubstr(cause), HasSubstr("SPINDRIFT_VIEWER off")));
  }
  EXPECT_THAT(files.names(), testing::ElementsAre("mesh.toml", "mesh_particles.toml"));
}

}  // namespace
}  // namespace spindrift::tests
