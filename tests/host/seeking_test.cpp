#include "spindrift/timing.h"
#include "tests/host/busy_scene.h"
#include "tests/measures.h"

namespace spindrift::tests {
namespace {

class Seeking : public OnEachDevice {};
ON_EACH_DEVICE(Seeking);

TEST_P(Seeking, AJumpLandsWhereWalkingDoesAndCarriesOnAlike) {
  const double time = sized(12.34, 3.84);
  Simulation walked(busy_scene(), options());
  walk_to(walked, time);
  Simulation jumped = run(busy_scene(), time);
  EXPECT_TRUE(same_particles(jumped.read_particles(), walked.read_particles()));
  walk_to(walked, std::ceil(time));
  jumped.advance_to(std::ceil(time));
  EXPECT_EQ(jumped.hash(), walked.hash());
}

TEST_P(Seeking, GoesBackwardsAndForwardsInAnyOrder) {
  Simulation scrubbed(busy_scene(), options());
  for (const double time : {2.0, 0.5, 360000.0, 360000.01, 360000.005, 359999.0, 0.0, 1.5, 4.0}) {
    scrubbed.advance_to(time);
    EXPECT_TRUE(same_particles(scrubbed.read_particles(), run(busy_scene(), time).read_particles())) << time;
  }
}

TEST_P(Seeking, Hour100TakesNoMorePassesThanSecond20) {
  const auto stages_to = [](double time) {
    Simulation simulation = start(kBusyScene);
    return time_stages(simulation, [&] { simulation.advance_to(time); }).size();
  };
  EXPECT_LE(stages_to(360000), stages_to(20));
}

TEST_P(Seeking, LeavesTotalsThatNeedTheSkippedHistoryEmpty) {
  Simulation simulation = run(kBusyScene, 1000);
  const Census census = simulation.census();
  EXPECT_EQ(census.emitters[1].born, 5001501);
  EXPECT_EQ(census.emitters[2].born, std::nullopt);
  EXPECT_EQ(census.total.born, std::nullopt);
  EXPECT_GT(census.emitters[2].alive, 0);
  simulation.advance_to(1);
  EXPECT_EQ(simulation.census().total.born, run(kBusyScene, 1).census().total.born.value());
}

TEST_P(Seeking, LeavesNoDeadParticleBehindEvenIfTheCountOfStepsWraps) {
  for (const double steps : {600.0, 0x1p31 + 100, 0x1p32 + 10}) {
    Simulation simulation = run("emitter = [{ bursts = [{ count = 10 }] }]", 0.1);
    simulation.advance_to(steps / 60);
    EXPECT_EQ(simulation.census().total.alive, 0);
    EXPECT_EQ(simulation.hash(), 0U);
  }
}

TEST_P(Seeking, SurvivesBeingInterrupted) {
  Simulation simulation = start(kBusyScene);
  simulation.on_long_work([] { throw std::runtime_error("interrupted"); });
  EXPECT_THROW(simulation.advance_to(5), std::runtime_error);
  simulation.on_long_work({});
  simulation.advance_to(3);
  EXPECT_EQ(simulation.hash(), run(kBusyScene, 3).hash());
}

TEST_P(Seeking, APrewarmedFamilyStandsWhereALateOneWould) {
  Scene scene = parse_scene(R"(
    emitter = [{ name = "a", rate = 128, radial_speed = 1 }, { parent = { emitter = "a", count = 2 }, radial_speed = 1 }]
    force = [{ type = "gravity" }])");
  const States late = run(scene, 50).read_particles();
  scene.emitters[0].prewarm = 50;
  EXPECT_EQ(late.size(), 384U);
  EXPECT_TRUE(same_particles(run(scene, 0).read_particles(), late));
}

}  // namespace
}  // namespace spindrift::tests
