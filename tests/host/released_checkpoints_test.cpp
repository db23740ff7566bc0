// The checkpoints in tests/checkpoints/ must open in every later release, so they are never made again.
// Commit aade29d wrote each, by `spindrift simulate NAME.toml --time 0.5 --save-state NAME.state`.

#include "tests/measures.h"

namespace spindrift::tests {
namespace {

class ReleasedCheckpoints : public OnEachDevice {
 protected:
  static Census expect_to_resume(const std::string& name) {
    const std::filesystem::path folder = source_folder() / "tests" / "checkpoints";
    const Scene scene = load_scene(folder / (name + ".toml"));
    Simulation unbroken(scene, options());
    Simulation resumed(scene, options());
    resumed.load_state(folder / (name + ".state"));
    EXPECT_EQ(resumed.time(), 0.5);
    for (const double time : {0.5, 0.71, 1.5}) {
      SCOPED_TRACE(time);
      for (Simulation* simulation : {&unbroken, &resumed}) simulation->advance_to(time);
      EXPECT_EQ(resumed.hash(), unbroken.hash());
      EXPECT_TRUE(same_particles(resumed.read_particles(), unbroken.read_particles()));
      const Census census = resumed.census();
      const Census wanted = unbroken.census();
      EXPECT_EQ(census.total.born, wanted.total.born.value());
      EXPECT_EQ(census.total.events_past_limit, wanted.total.events_past_limit.value());
      EXPECT_EQ(census.settled, wanted.settled);
      for (const Census::Count& count : census.emitters) EXPECT_GT(count.alive, 0);
    }
    return resumed.census();
  }
};
ON_EACH_DEVICE(ReleasedCheckpoints);

TEST_P(ReleasedCheckpoints, WithContactsResume) { expect_to_resume("contacts"); }
TEST_P(ReleasedCheckpoints, WithTrailsResume) { expect_to_resume("trail"); }
TEST_P(ReleasedCheckpoints, WithAChainOfDeathsResume) { expect_to_resume("death_chain"); }

TEST_P(ReleasedCheckpoints, WithCollisionsPastMaxEventsResume) {
  EXPECT_GT(expect_to_resume("collisions").total.events_past_limit, 0);
}

TEST_P(ReleasedCheckpoints, WithSettledSnowResume) { EXPECT_GT(expect_to_resume("settled_snow").settled.at(0), 100); }

}  // namespace
}  // namespace spindrift::tests
