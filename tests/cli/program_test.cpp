#include "tests/cli/program.h"

#include <sstream>

#include "spindrift/image.h"

namespace spindrift::tests {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Program, SimulateReportsCountsAndTheLibrarysHash) {
  const auto result = json_from("simulate fountain --time 0.5 --set emitter.spray.rate=1000");
  Simulation simulation(load_scene("fountain", {"emitter.spray.rate=1000"}));
  simulation.advance_to(0.5);
  EXPECT_EQ(result["hash"], fmt::format("{:016x}", simulation.hash()));
  EXPECT_EQ(result["alive"], 501);
  EXPECT_EQ(result["dropped"], 0);
  EXPECT_EQ(result["emitters"][0]["name"], "spray");
  EXPECT_EQ(result["emitters"][0]["born"], 501);
  EXPECT_THAT(err(), HasSubstr("running on"));
  EXPECT_EQ(
      json_from(
          "simulate fountain --frames 0:12 --fps 24 --set emitter.spray.rate=1000 --threads 1 --device CPU")["hash"],
      result["hash"]);
}

TEST_F(Program, ResumesFromACheckpointAtAnAbsoluteTime) {
  const std::string scene = "simulate fountain --count 1k ";
  json_from(scene + "--frames 28:30 --save-state last");
  json_from(scene + "--frames 29:30 --save-state 'each-##'");
  EXPECT_THAT(files.names(), ElementsAre("each-29", "each-30", "last"));
  EXPECT_EQ(files.read("last"), files.read("each-30"));
  EXPECT_EQ(json_from(scene + "--time 1.5 --load-state last"), json_from(scene + "--time 1.5"));
  EXPECT_EQ(shell("spindrift simulate fountain --time 1.5 --load-state last"), 2);
  EXPECT_THAT(err(), AllOf(HasSubstr("last"), HasSubstr("another scene")));
}

TEST_F(Program, RendersFromACheckpoint) {
  json_from("simulate fountain --count 1k --time 0.5 --save-state half");
  json_from("render fountain --count 1k --time 1 --size 32x32 -o resumed.png --load-state half");
  json_from("render fountain --count 1k --time 1 --size 32x32 -o straight.png");
  EXPECT_EQ(files.read("resumed.png"), files.read("straight.png"));
  EXPECT_EQ(shell("spindrift render fountain --time 1 --size 32x32 -o other.png --load-state half"), 2);
}

TEST_F(Program, CsvRoundTripsAndKeepsNamesAsText) {
  files.write("s.toml", "[[emitter]]\nname = '=a,\"b\"'\nbursts = [{ count = 1 }]\nradial_speed = 3");
  ASSERT_EQ(shell("LC_ALL=de_DE.UTF-8 spindrift simulate s.toml --time 0.31 --particles='-%s $(x) файл.CSV'"), 0)
      << err();
  std::istringstream lines(files.read("-%s $(x) файл.CSV"));
  std::string line;
  std::getline(lines, line);
  EXPECT_EQ(line, "emitter,id,x,y,z,vx,vy,vz,age,lifetime,size,rotation,r,g,b,a,frame,next_frame,blend");
  std::getline(lines, line);
  const std::string start = R"("'=a,""b""",0,)";
  ASSERT_THAT(line, testing::StartsWith(start));
  Simulation simulation(load_scene(files / "s.toml"));
  simulation.advance_to(0.31);
  EXPECT_EQ(std::stof(line.substr(start.size())), simulation.read_particles().at(0).position.x);
}

TEST_F(Program, BenchAndCheckReportTheirFigures) {
  const auto bench = json_from("bench fountain --count 2k,10k");
  EXPECT_GT(bench["copy_gb_per_s"], 0);
  ASSERT_EQ(bench["results"].size(), 2);
  const auto& result = bench["results"][1];
  EXPECT_NEAR(result["alive"], 10000, 200);
  EXPECT_GE(result["p95_ms"], result["frame_ms"]);
  EXPECT_GT(result["stages"]["step"], 0);
  EXPECT_EQ(json_from("bench fountain --count 10k --device cpu")["results"][0]["hash"], result["hash"]);
  EXPECT_NEAR(json_from("check --count 1G fountain")["memory_bytes"], 32 * 1.35e9, 1e9);
}

TEST_F(Program, BadInputGetsOneMessageAndStatusTwo) {
  files.write("bad.toml", "[[emitter]]\nrte = 1");
  const std::vector<std::pair<const char*, const char*>> cases{
      {"simulate bad.toml --time 1", "bad.toml:2: emitter.emitter.rte"},
      {"simulate fountain", "--time"},
      {"simulate fountain --time -1", "from 0"},
      {"simulate fountain --time nan", "from 0"},
      {"simulate fountain --frames 5:1", "FIRST:LAST"},
      {"simulate fountain --frames 0:1 --particles p.csv", "####"},
      {"simulate fountain --time 1 --particles p.xyz", ".csv"},
      {"simulate fountain --time 1 --meshes m.pcache", ".obj, .ply, .usda"},
      {"simulate fountain --time 1 --particles a.ply --meshes ./a.ply", "two outputs"},
      {"simulate fountain --time 1 --count lots", "--count"},
      {"simulate fountain --time 1 --count 1e15", "limit"},
      {"simulate fountain --time 1 --device gpu", "--device"},
      {"simulate fountain --time 1 --tme 1", "--tme"},
  };
  for (const auto& [arguments, cause] : cases) {
    EXPECT_EQ(shell(fmt::format("spindrift {}", arguments)), 2) << arguments;
    EXPECT_THAT(err(), HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(err(), '\n'), 1) << err();
    EXPECT_EQ(out(), "");
  }
  EXPECT_THAT(files.names(), ElementsAre("bad.toml"));
}

TEST_F(Program, ASceneTooLargeForMemorySaysWhatItNeeds) {
  EXPECT_EQ(shell("ulimit -v 4000000; spindrift simulate fountain --time 0 --count 1G --device cpu"), 2);
  EXPECT_THAT(err(), AllOf(HasSubstr("emitter.spray.rate"), HasSubstr("needs 43"), HasSubstr("free")));
}

TEST_F(Program, CudaFailsWithTheCauseAndNeverFallsBack) {
  EXPECT_EQ(shell("spindrift simulate fountain --time 0 --device cuda:99"), 1);
  EXPECT_THAT(err(), HasSubstr(why_no_gpu().empty() ? "no CUDA device 99" : why_no_gpu()));
}

TEST_F(Program, AFailedWriteLeavesTheOldFileWhole) {
  files.write("p.csv", "precious");
  EXPECT_EQ(shell("ulimit -f 8; spindrift simulate fountain --time 1 --count 5k --particles p.csv"), 1);
  EXPECT_THAT(err(), HasSubstr("p.csv: cannot be written"));
  EXPECT_EQ(files.read("p.csv"), "precious");
  EXPECT_THAT(files.names(), ElementsAre("p.csv"));
  EXPECT_EQ(shell("spindrift simulate fountain --time 0 --particles nowhere/p.csv"), 1);
  EXPECT_THAT(err(), HasSubstr("folder does not exist"));
  EXPECT_EQ(shell("spindrift check fountain > /dev/full"), 1);
  EXPECT_EQ(shell("exec 3> >(true); wait $!; spindrift check fountain >&3"), 1);
  EXPECT_THAT(err(), HasSubstr("Broken pipe"));
}

TEST_F(Program, AnInterruptedSequenceLeavesWholeFilesThatMatchALaterRun) {
  EXPECT_EQ(shell("set -m; spindrift simulate fountain --count 2k --frames 60:999999 --particles 'p####.csv' &\n"
                  "until [ -e p0062.csv ]; do sleep 0.01; done; kill -INT $!; wait $!"),
            130);
  const std::vector<std::string> names = files.names();
  EXPECT_EQ(names.front(), "p0060.csv");
  const int last = 59 + static_cast<int>(names.size());
  ASSERT_EQ(shell(fmt::format("spindrift simulate fountain --count 2k --frames {0}:{0} --particles again.csv", last)),
            0);
  EXPECT_EQ(files.read(names.back()), files.read("again.csv"));
}

TEST_F(Program, CheckSaysWhenSnowIsDeeperThanItsMeshIsLarge) {
  files.write("a.toml", "mesh = [{ primitive = 'cube', scale = 0.01, snow = {} }]");
  ASSERT_EQ(shell("spindrift check a.toml"), 0);
  EXPECT_THAT(err(), HasSubstr("snow.depth"));
  ASSERT_EQ(shell("spindrift check a.toml --set mesh.mesh.scale=1"), 0);
  EXPECT_EQ(err(), "");
}

TEST_F(Program, CheckGivesAMeshsFactsAndSimulateExportsItDeformed) {
  files.write("a.toml", "mesh = [{ primitive = 'cube', position = [1, 0, 0], scale = [2, 4, 6], black_hole = {} }]");
  EXPECT_EQ(json_from("check a.toml")["meshes"], nlohmann::json::parse(R"([
    {"name": "mesh", "triangles": 12, "vertices": 24, "min": [0, -2, -3], "max": [2, 2, 3]}])"));
  ASSERT_EQ(shell("spindrift simulate a.toml --time 0 --meshes a.obj --set mesh.mesh.black_hole.control=2"), 0);
  shell("grep -c '^v 0 0 0$' a.obj");
  EXPECT_EQ(out(), "24\n");
  EXPECT_EQ(shell("spindrift check a.toml --set mesh.mesh.normal_map=gone.png"), 2);
  EXPECT_THAT(err(), AllOf(HasSubstr("mesh.mesh.normal_map"), HasSubstr("gone.png")));
}

TEST_F(DrawingProgram, RenderWritesNumberedPicturesWithNoDisplay) {
  ASSERT_EQ(shell("DISPLAY= spindrift render fountain --count 5k --frames 9:10 --size 48x32 -o 'f_###.png' --set "
                  "'emitter.spray.size=[0.1, 0.2]'"),
            0)
      << err();
  EXPECT_THAT(files.names(), ElementsAre("f_009.png", "f_010.png"));
  const Image image = load_image(files / "f_010.png");
  EXPECT_EQ(image.width, 48);
  EXPECT_GT(image.at(24, 16).r, 0.1);
  EXPECT_EQ(shell("spindrift render fountain --time 1 --size 99999x99999 -o big.png"), 2);
  EXPECT_THAT(err(), HasSubstr("16384"));
}

TEST_F(DrawingProgram, ViewSaysWhenThereIsNoDisplay) {
  EXPECT_EQ(shell("env -u DISPLAY -u WAYLAND_DISPLAY spindrift view fountain"), 1);
  EXPECT_THAT(err(), AllOf(HasSubstr("cannot open a window"), HasSubstr("DISPLAY")));
}

TEST_F(DrawingProgram, ViewPlaysThroughAStormOfResizes) {
  if (shell("xdotool getmouselocation") != 0) GTEST_SKIP() << "needs a display and xdotool";
  ASSERT_EQ(shell(R"sh(
    spindrift view fountain --count 2k --size 200x100 --close-after 120 --json &
    window=$(timeout 100 xdotool search --sync --name 'Spindrift: fountain.*fps')
    for side in 1 300 2 150 77 1 240; do xdotool windowsize $window $side $side; done
    xdotool windowfocus --sync $window key Escape
    wait $!)sh"),
            0)
      << err();
  const double time = nlohmann::json::parse(out())["time"];
  EXPECT_GT(time, 0);
  EXPECT_LT(time, 100) << "Escape did not close it";
}

}  // namespace
}  // namespace spindrift::tests
