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
                                   "--profile-frames 3:1", "--profile-frames all", "--profile-frames 10000"}) {
    EXPECT_EQ(shell("spindrift bench fountain " + option), 2) << option;
    EXPECT_THAT(err(), HasSubstr(option.substr(0, option.find(' '))));
    EXPECT_EQ(out(), "");
  }
}

}  // namespace
}  // namespace spindrift::tests
