#include <fstream>

#include "tests/cli/program.h"

namespace spindrift::tests {
namespace {

using Tutorial = DrawingProgram;

TEST_F(Tutorial, EveryStepIsAValidSceneAndItsCommandsRun) {
  std::ifstream page(source_folder() / "docs" / "tutorial.md");
  std::string scene;
  std::string block;
  int commands = 0;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("```")) {
      if (block == "toml") parse_scene(scene, files.write("sparks.toml", scene));
      block = line.substr(3);
    } else if (block == "toml") {
      scene += line + "\n";
    } else if (block == "sh" && !line.starts_with("spindrift view") && line.find("--count 1M") == std::string::npos) {
      EXPECT_EQ(shell(line), 0) << line << err();
      ++commands;
    }
  }
  EXPECT_EQ(commands, 4);
  EXPECT_THAT(files.names(), testing::IsSupersetOf({"sparks.png", "sparks.mp4", "sparks.usda"}));
}

}  // namespace
}  // namespace spindrift::tests
