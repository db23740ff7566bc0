#include "kernels/maths/arithmetic.h"

#include <gmock/gmock.h>

#include <numbers>

#include "kernels/forces/flow.h"
#include "kernels/maths/track.h"

namespace spindrift::kernels {
namespace {

constexpr double kUlp = 0x1p-23;

TEST(Arithmetic, InverseSqrtIsWithinTwoUlp) {
  for (double wide = 1e-36; wide < 1e36; wide *= 1.0007) {
    const auto x = static_cast<float>(wide);
    ASSERT_NEAR(inverse_sqrt(x) * std::sqrt(double{x}), 1, 2 * kUlp) << x;
  }
}

TEST(Arithmetic, DecayIsWithinTwoUlpUntilItEndsAtZero) {
  for (int step = 0; step < 81000; ++step) {
    const float x = static_cast<float>(step) / 1000;
    ASSERT_NEAR(decay(x) / std::exp(-double{x}), 1, 2 * kUlp) << x;
  }
  EXPECT_EQ(decay(0.0F), 1);
  EXPECT_EQ(decay(81.0F), 0);
  EXPECT_EQ(decay(kInfinity), 0);
}

TEST(Arithmetic, OnCircleFollowsCosineAndSine) {
  for (int step = -30000; step <= 30000; ++step) {
    const float turns = static_cast<float>(step) / 9973;
    ASSERT_NEAR(on_circle(turns).x, std::cos(2 * std::numbers::pi * turns), kUlp) << turns;
    ASSERT_NEAR(on_circle(turns).y, std::sin(2 * std::numbers::pi * turns), kUlp) << turns;
  }
}

TEST(Arithmetic, OnCircleIsExactAtQuarterTurns) {
  EXPECT_EQ(on_circle(0.0F), vec2(1, 0));
  EXPECT_EQ(on_circle(0.25F), vec2(0, 1));
  EXPECT_EQ(on_circle(0.5F), vec2(-1, 0));
  EXPECT_EQ(on_circle(-0.25F), vec2(0, -1));
  EXPECT_EQ(on_circle(1e30F), vec2(1, 0));
}

TEST(Arithmetic, NothingAndNanStayInRange) {
  EXPECT_EQ(direction_of(vec3(0)), vec3(0));
  EXPECT_EQ(clamped(NAN, 2.0F, 3.0F), 2);
  EXPECT_EQ(saturate(NAN), 0);
}

TEST(Arithmetic, FlowMatchesItsClosedFormAtEveryDrag) {
  for (double wide = 1e-4; wide < 1e4; wide *= 1.01) {
    const double drag = static_cast<float>(wide);
    const FlowStep drift = Flow{{1, 0, 0}, static_cast<float>(drag)}.over(1.0F);
    const double reach = -std::expm1(-drag) / drag;
    ASSERT_NEAR(drift.velocity_kept, std::exp(-drag), 2 * kUlp) << drag;
    ASSERT_NEAR(drift.reach / reach, 1, 4 * kUlp) << drag;
    ASSERT_NEAR(drift.distance_gained.x / ((1 - reach) / drag), 1, 16 * kUlp) << drag;
  }
}

TEST(Arithmetic, RotationTurnsAboutXThenYThenZ) {
  const Rotation rotation = Rotation::from_degrees({90, 90, 180});
  EXPECT_EQ(rotation.turn(vec3(1, 2, 3)), vec3(-2, 3, -1));
  EXPECT_EQ(rotation.turn_back(vec3(-2, 3, -1)), vec3(1, 2, 3));
}

}  // namespace
}  // namespace spindrift::kernels
