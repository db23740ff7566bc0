#include <set>

#include "tests/measures.h"

namespace spindrift::tests {
namespace {

using State = const ParticleState&;

class Flipbooks : public OnEachDevice {
 protected:
  static ParticleState at_age(double age, const std::string& book, const std::string& more = "lifetime = 9") {
    return only_particle(run("[[emitter]]\nbursts = [{ count = 1 }]\nflipbook = { " + book + " }\n" + more, age));
  }

  static States many(const std::string& book) {
    return run("[[emitter]]\nbursts = [{ count = 2000 }]\nflipbook = { " + book + " }", 0).read_particles();
  }

  static auto shows(int frame, auto next_frame, float blend) {
    using testing::Field;
    return testing::AllOf(Field("frame", &ParticleState::frame, frame),
                          Field("next_frame", &ParticleState::next_frame, next_frame),
                          Field("blend", &ParticleState::blend, testing::FloatNear(blend, 1e-4F)));
  }
};
ON_EACH_DEVICE(Flipbooks);

TEST_P(Flipbooks, PlayAtTheirFramesASecond) {
  EXPECT_THAT(at_age(0.75, "columns = 4, rows = 4, fps = 10"), shows(7, 8, 0.5));
  EXPECT_THAT(at_age(1.55, "columns = 4, rows = 4, fps = 10"), shows(15, 0, 0.5));
  EXPECT_THAT(at_age(1.55, "columns = 4, rows = 4, fps = 10, loop = false"), shows(15, testing::Lt(16), 0));
  EXPECT_THAT(at_age(0.75, "columns = 4, rows = 4, fps = 10, blend = false"), shows(7, 8, 0));
}

TEST_P(Flipbooks, PlayTheirCyclesAndHoldTheLastFrameUntilDeath) {
  EXPECT_THAT(at_age(1.5, "columns = 8, rows = 6, frames = 45, cycles = 2", "lifetime = 2"), shows(22, 23, 0.5));
  EXPECT_THAT(at_age(0.97, "columns = 4, rows = 4", "lifetime = 1"), shows(15, testing::Lt(16), 0));
  EXPECT_THAT(at_age(0.97, "columns = 4, rows = 4, cycles = 0, start = 3", "lifetime = 1"), shows(3, 4, 0));
}

TEST_P(Flipbooks, FollowSpeed) {
  const std::string book = "columns = 4, rows = 4, speed_range = [2, 8]";
  EXPECT_THAT(at_age(0.5, book, "velocity = [0, 1, 0]"), shows(0, 1, 0));
  EXPECT_THAT(at_age(0.5, book, "velocity = [3, 4, 0]"), shows(7, 8, 0.5));
  EXPECT_THAT(at_age(0.5, book, "velocity = [0, 0, 90]"), shows(15, testing::Lt(16), 0));
}

TEST_P(Flipbooks, ShowEveryFrameOfEveryGrid) {
  for (int columns = 1; columns <= 17; ++columns) {
    std::string toml;
    for (int rows = 1; rows <= 17; ++rows) {
      toml += fmt::format(
          "[[emitter]]\nname = '{1}'\nrate = 600\nlifetime = 2\n"
          "flipbook = {{ columns = {0}, rows = {1}, fps = 600, start = 0.5 }}\n",
          columns, rows);
    }
    const States states = run(toml, 1).read_particles();
    ASSERT_EQ(states.size(), 17U * 601);
    for (State state : states) {
      const int cells = columns * (state.emitter + 1);
      const int cursor = 600 - static_cast<int>(state.id);
      ASSERT_EQ(state.frame, cursor % cells) << columns << " by " << state.emitter + 1;
      ASSERT_EQ(state.next_frame, (cursor + 1) % cells);
      ASSERT_NEAR(state.blend, 0.5, 1e-3);
    }
  }
}

TEST_P(Flipbooks, StartOnAGivenFrameInARangeOrAtRandom) {
  EXPECT_THAT(at_age(0.75, "columns = 4, rows = 4, fps = 10, start = 12"), shows(3, 4, 0.5));
  const States ranged = many("columns = 4, rows = 4, start = [2, 6]");
  EXPECT_NEAR(worst(ranged, [](State state) { return state.frame + state.blend - 4; }), 2, 0.01);
  std::set<int> frames;
  for (State state : many("columns = 4, rows = 4, frames = 13, start = 'random'")) frames.insert(state.frame);
  EXPECT_EQ(frames.size(), 13U);
  EXPECT_EQ(*frames.rbegin(), 12);
}

TEST_P(Flipbooks, StayInTheirRow) {
  EXPECT_THAT(at_age(0.75, "columns = 4, rows = 4, fps = 10, row = 2"), shows(11, 8, 0.5));
  const States states = many("columns = 5, rows = 4, row = 'random', start = 4");
  EXPECT_EQ(worst(states, [](State state) { return state.frame - state.next_frame - 4; }), 0);
  for (int row = 0; row < 4; ++row) {
    EXPECT_NEAR(mean(states, [row](State state) { return state.next_frame == 5 * row; }), 0.25, 0.04);
  }
}

TEST_P(Flipbooks, AreAsSmoothAfterADayOfLifeOrAHundredOfTheScene) {
  const std::string book = "flipbook = { columns = 4, rows = 4, fps = 10 }\n";
  const Scene endless = stepped_at(1, "[[emitter]]\nbursts = [{ count = 1 }]\nlifetime = inf\n" + book);
  EXPECT_THAT(only_particle(run(endless, 86400.751)), shows(7, 8, 0.51));
  EXPECT_THAT(only_particle(run("[[emitter]]\nrate = 1\n" + book, 8640000.751)), shows(7, 8, 0.51));
}

}  // namespace
}  // namespace spindrift::tests
