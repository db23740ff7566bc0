#include "spindrift/timeline.h"

#include "spindrift/timing.h"
#include "tests/support.h"

namespace spindrift::tests {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Seconds = Timeline::Seconds;

constexpr std::string_view kImmortal = R"(
emitter = [{ bursts = [{ count = 100 }], lifetime = inf, radial_speed = 1 }]
force = [{ type = "noise" }]
)";

class Timelines : public OnEachDevice {
 protected:
  /// Returns the passes that it took.
  static size_t show(Timeline& timeline, Simulation& simulation, double time) {
    timeline.seek(time);
    const auto stages =
        time_stages(simulation, [&] { simulation.advance_to(timeline.approach(simulation, Seconds(100))); });
    return std::ranges::count(stages, "step", &StageTime::name);
  }
};

TEST_P(Timelines, ScrubbingEitherWayGivesTheStateOfAStraightRunAndStartsFromACheckpoint) {
  Simulation simulation = start(kImmortal);
  Timeline timeline;
  timeline.adopt(simulation);
  show(timeline, simulation, 60);
  EXPECT_EQ(timeline.length, 80);
  for (const double time : {59.01, 0.1, 31.0, 0.0, 58.3}) {
    EXPECT_LE(show(timeline, simulation, time), 4) << time;
    EXPECT_EQ(simulation.time(), time);
    EXPECT_EQ(simulation.hash(), run(kImmortal, time).hash()) << time;
  }
}

TEST_P(Timelines, CheckpointsAreThinnedToTheirBudgetAndKeptOnlyWhereNeeded) {
  Simulation simulation = start(kImmortal);
  const size_t budget = footprint_of(simulation.scene()).state_bytes * 2;
  Timeline timeline(budget);
  timeline.adopt(simulation);
  show(timeline, simulation, 64);
  EXPECT_LE(timeline.checkpoint_bytes(), budget);
  ASSERT_GE(timeline.checkpoint_times().size(), 2);
  EXPECT_EQ(timeline.checkpoint_times().front() * static_cast<double>(timeline.checkpoint_times().size()), 64);

  Simulation mortal = start("emitter = [{ rate = 10 }]");
  timeline.adopt(mortal);
  show(timeline, mortal, 5);
  EXPECT_THAT(timeline.checkpoint_times(), IsEmpty());
}

TEST_P(Timelines, CheckpointsOutliveAChangeOfLooksButNotOfMotion) {
  Simulation simulation = start(kImmortal);
  Timeline timeline;
  timeline.adopt(simulation);
  show(timeline, simulation, 0.5);
  Simulation red(parse_scene(kImmortal, "a.toml", {"emitter.0.color=#ff0000"}), options());
  timeline.adopt(red, &simulation);
  EXPECT_EQ(red.time(), 0.5);
  EXPECT_THAT(timeline.checkpoint_times(), ElementsAre(0.25, 0.5));
  Simulation calm(parse_scene(kImmortal, "a.toml", {"force.0.strength=0"}), options());
  timeline.adopt(calm, &red);
  EXPECT_THAT(timeline.checkpoint_times(), IsEmpty());
}

TEST_P(Timelines, ASceneWithNoHistoryTakesOverTheStateOnlyIfItMovesAlike) {
  constexpr std::string_view kSlowToSeek = "emitter = [{ rate = 0.1, lifetime = 100 }]\nforce = [{ type = 'noise' }]";
  Simulation last = start(kSlowToSeek);
  Timeline timeline;
  timeline.seek(200);
  timeline.adopt(last);
  for (const std::string setting : {"emitter.0.size=2", "emitter.0.radial_speed=1"}) {
    const Scene scene = parse_scene(kSlowToSeek, "a.toml", {setting});
    Simulation next(scene, options());
    const auto stages = time_stages(next, [&] { timeline.adopt(next, &last); });
    EXPECT_EQ(std::ranges::count(stages, "step", &StageTime::name) < 10, setting == "emitter.0.size=2");
    EXPECT_EQ(next.hash(), run(scene, 200).hash());
  }
}

TEST_P(Timelines, ALongSeekComesInPartsWhileTheClockWaits) {
  Simulation simulation = start(kImmortal);
  Timeline timeline;
  timeline.adopt(simulation);
  timeline.seek(1);
  EXPECT_LT(timeline.approach(simulation, Seconds(0)), 1);
  timeline.pass(Seconds(0.1));
  EXPECT_EQ(timeline.time(), 1);
  while (timeline.is_catching_up()) simulation.advance_to(timeline.approach(simulation, Seconds(0)));
  EXPECT_EQ(simulation.hash(), run(kImmortal, 1).hash());
}

ON_EACH_DEVICE(Timelines);

TEST(Timeline, PlaysAtItsSpeedCapsAStallStepsWholeStepsAndLoops) {
  Timeline timeline;
  timeline.speed = 2;
  timeline.pass(Seconds(0.125));
  EXPECT_EQ(timeline.time(), 0.25);
  timeline.pass(Seconds(3600));
  EXPECT_EQ(timeline.time(), 0.75);

  timeline.seek(0.105);
  timeline.step(-1, Scene());
  EXPECT_EQ(timeline.time(), 6 / 60.0);
  for (int step = 0; step < 500; ++step) timeline.step(1, Scene());
  timeline.pass(Seconds(1));
  EXPECT_EQ(timeline.time(), 506 / 60.0);
  timeline.step(-1000, Scene());
  EXPECT_EQ(timeline.time(), 0);

  timeline.playing = timeline.loops = true;
  timeline.seek(9.75);
  timeline.pass(Seconds(0.25));
  EXPECT_EQ(timeline.time(), 0.25);
}

}  // namespace
}  // namespace spindrift::tests
