#include "tests/cli/program.h"

namespace spindrift::tests {
namespace {

using testing::HasSubstr;
using Bench = Program;

TEST_F(Bench, ReportsTheBytesAndWhereTheyCameFrom) {
  const auto report = json_from("bench fountain --count 2k");
  const auto& result = report["results"][0];
  // 24 bytes of state each way, 4 or more of identity, and a record of 24.
  EXPECT_NEAR(result["bytes_moved"].get<double>() / result["alive"].get<double>(), 78, 3);
  EXPECT_NEAR(result["gb_per_s"], result["bytes_moved"].get<double>() / result["frame_ms"].get<double>() / 1e6, 1e-6);
  EXPECT_NEAR(result["share_of_copy"], result["gb_per_s"].get<double>() / report["copy_gb_per_s"].get<double>(), 1e-9);
  EXPECT_GE(result["stages_p95"]["step"], result["stages"]["step"]);
  EXPECT_EQ(result["fits_in_cache"], report["cache_bytes"] > 0);
  EXPECT_EQ(report["driver"].is_null(), report["device"].get<std::string>().starts_with("cpu"));

  ASSERT_EQ(shell("spindrift --version"), 0);
  EXPECT_EQ(out(), fmt::format("spindrift {} ({})\n", report["version"].get<std::string>(),
                               report["commit"].get<std::string>()));
}

TEST_F(Bench, TimesTheFramesThatAreAskedForAndItsStagesAddUp) {
  const auto report = json_from("bench fountain --count 2k --time 0.5 --frames 7 --set emitter.spray.blend=alpha");
  const auto& result = report["results"][0];
  EXPECT_THAT(report["settings"].get<std::vector<std::string>>(), testing::ElementsAre("emitter.spray.blend=alpha"));
  // Three frames warm it up.
  EXPECT_EQ(result["hash"], json_from("simulate fountain --count 2k --frames 40:40 --fps 60")["hash"]);
  auto samples = result["samples_ms"].get<std::vector<double>>();
  std::ranges::sort(samples);
  ASSERT_EQ(samples.size(), 7);
  EXPECT_EQ(result["least_ms"], samples[0]);
  EXPECT_EQ(result["frame_ms"], samples[3]);
  double total = 0;
  for (const double stage : result["stages"]) total += stage;
  EXPECT_NEAR(total, samples[3], 1e-9);
}

TEST_F(Bench, DrawsTheFramesThatItCountsAndSaysIfTheyAreUnlike) {
  files.write("burst.toml", "emitter = [{ bursts = [{ count = 500 }], lifetime = 0.5 }]");
  // A second run of that many frames would come after the burst.
  const auto result = json_from("bench burst.toml --draw --size 32x32 --frames 26 --device cpu")["results"][0];
  EXPECT_EQ(result["alive"], 500);
  EXPECT_GT(result["stages"]["blend"], 0);
  ASSERT_EQ(shell("spindrift bench burst.toml"), 0);
  EXPECT_THAT(err(), HasSubstr("500 particles were alive at the first timed frame and 0 at the last"));
}

TEST_F(Bench, TakesAListOfThreadsAndAVectorWidth) {
  const std::string command = "bench fountain --count 2k --device cpu --vector-bits 128 --frames 2 --threads ";
  const auto report = json_from(command + "1,3");
  EXPECT_THAT(report["device"].get<std::string>(), HasSubstr("128-bit"));
  EXPECT_EQ(report["results"][1]["threads"], 3);
  EXPECT_EQ(report["results"][0]["hash"], report["results"][1]["hash"]);

  files.write("earlier.json", report.dump());
  const auto results = json_from(command + "3,2 --compare earlier.json")["results"];
  EXPECT_EQ(results[0]["earlier"]["frame_ms"], report["results"][1]["frame_ms"]);
  EXPECT_TRUE(results[1]["earlier"].is_null());
  EXPECT_EQ(shell("spindrift simulate fountain --time 0 --threads 1,2"), 2);
}

TEST_F(Bench, GivesEachEmitterItsOwnParticles) {
  files.write("chain.toml",
              R"(emitter = [{ name = "a", rate = 600 }, { name = "b", parent = { emitter = "a", count = 3 } },
                                          { name = "c", rate = 60 }])");
  const auto emitters = json_from("bench chain.toml --time 3 --frames 1 --emitters")["results"][0]["emitters"];
  ASSERT_EQ(emitters.size(), 3);
  EXPECT_EQ(emitters[1]["name"], "b");
  EXPECT_NEAR(emitters[0]["alive"], 600, 1);
  EXPECT_NEAR(emitters[1]["alive"], 1800, 3);
  EXPECT_NEAR(emitters[2]["alive"], 60, 1);
}

TEST_F(Bench, SaysWhenItsThreadsHadToWaitForACore) {
  if (!std::filesystem::exists("/proc/self/schedstat")) GTEST_SKIP() << "this kernel does not count waits";
  const std::string on_one_core = "taskset -c $(taskset -cp $$ | grep -o '[0-9]*$') ";
  ASSERT_EQ(shell(on_one_core + "spindrift bench fountain --device cpu --threads 8 --json"), 0);
  EXPECT_THAT(out(), HasSubstr(R"("busy": true)"));
  EXPECT_THAT(err(), HasSubstr("too busy to measure"));
}

TEST_F(Bench, ComparesOnlyTheSameWork) {
  auto earlier = json_from("bench fountain --count 2k");
  earlier["results"][0]["frame_ms"] = 1e9;
  earlier["results"][0]["hash"] = "another";
  files.write("earlier.json", earlier.dump());

  const auto results = json_from("bench fountain --count 4k,2k --compare earlier.json")["results"];
  EXPECT_TRUE(results[0]["earlier"].is_null());
  EXPECT_THAT(err(), HasSubstr("the earlier run did not time fountain"));
  EXPECT_EQ(results[1]["earlier"]["frame_ms"], 1e9);

  ASSERT_EQ(shell("spindrift bench fountain --count 2k --compare earlier.json"), 0);
  EXPECT_THAT(out(), HasSubstr("-100.0%"));
  EXPECT_THAT(out(), HasSubstr("it was another"));

  EXPECT_TRUE(json_from("bench tornado --count 2k --compare earlier.json")["results"][0]["earlier"].is_null());
}

TEST_F(Bench, ProfilingLeavesTheResultAlone) {
  EXPECT_EQ(json_from("bench fountain --count 2k --no-graph --profile-frames 2:4")["results"][0]["hash"],
            json_from("bench fountain --count 2k")["results"][0]["hash"]);
}

TEST_F(Bench, RefusesBadOptionsBeforeTiming) {
  files.write("text.json", "frames");
  files.write("other.json", R"({"device": 1})");
  for (const std::string option : {"--compare missing.json", "--compare text.json", "--compare other.json",
                                   "--profile-frames 3:1", "--profile-frames all", "--profile-frames 10000",
                                   "--frames 0", "--frames 0:9", "--threads 1,0", "--vector-bits 64"}) {
    EXPECT_EQ(shell("spindrift bench fountain " + option), 2) << option;
    EXPECT_THAT(err(), HasSubstr(option.substr(0, option.find(' '))));
    EXPECT_EQ(out(), "");
  }
}

}  // namespace
}  // namespace spindrift::tests
