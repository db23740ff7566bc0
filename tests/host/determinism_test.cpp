#include "kernels/device/device.h"
#include "tests/host/busy_scene.h"
#include "tests/measures.h"

namespace spindrift::tests {
namespace {

Scene small_fountain() { return load_scene("fountain", {"emitter.spray.rate=20000"}); }

class Determinism : public OnEachDevice {};
ON_EACH_DEVICE(Determinism);

TEST_P(Determinism, TheFountainHasItsGoldenHash) {
  Simulation simulation = run(sized(load_scene("fountain"), small_fountain()), 3);
  EXPECT_NEAR(simulation.census().total.alive, sized(1e6, 3e4), sized(2e3, 3e2));
  EXPECT_EQ(fmt::format("{:016x}", simulation.hash()), sized("ab4627f6b905df77", "f8b30bf78aeaed7e"));
}

TEST_P(Determinism, ThreadsAndVectorWidthsMakeNoDifference) {
  for (const Scene& scene : {small_fountain(), busy_scene()}) {
    const uint64_t wanted = run(scene, 1.1).hash();
    for (int bits = 128; bits <= kernels::widest_vector_bits(); bits *= 2) {
      for (const int threads : {1, 2}) {
        Simulation simulation(scene, {.device = DeviceKind::cpu, .threads = threads, .vector_bits = bits});
        simulation.advance_to(1.1);
        EXPECT_EQ(simulation.hash(), wanted) << threads << " threads, " << bits << " bits";
      }
    }
  }
}

TEST_P(Determinism, TheFrameRateMakesNoDifference) {
  const double end = sized(3.21, 0.61);
  for (const Scene& scene : {small_fountain(), busy_scene()}) {
    Simulation direct = run(scene, end);
    for (const double fps : {0.9, 7.0, 24.0, 60.0, 144.0}) {
      Simulation played(scene, options());
      for (int frame = 0; frame / fps < end; ++frame) played.advance_to(frame / fps);
      played.advance_to(end);
      EXPECT_EQ(played.hash(), direct.hash()) << fps;
      EXPECT_EQ(played.census().total.born, direct.census().total.born) << fps;
      EXPECT_TRUE(same_particles(played.read_particles(), direct.read_particles())) << fps;
    }
  }
}

TEST_P(Determinism, DrawingAndReadingLeaveTheStateAlone) {
  Simulation watched(busy_scene(), options());
  for (int frame = 1; frame <= 50; ++frame) {
    watched.advance_to(frame / 25.0, {watched.own_frame_memory()});
    ASSERT_EQ(std::ssize(watched.read_particles()), watched.census().total.alive);
  }
  EXPECT_EQ(watched.hash(), run(busy_scene(), 2).hash());
}

TEST_P(Determinism, AnEmitterMovesAlikeAloneInACrowdAndAsAParent) {
  // Each of the three runs a differently compiled pass.
  Scene alone = parse_scene(R"(
    emitter = [{ name = "a", rate = 3000, lifetime = [1, 2], position = [0, 1, 0], radial_speed = [0, 4] }]
    force = [{ type = "noise", octaves = 2 }, { type = "gravity" }, { type = "vortex", pull = 2 },
             { type = "drag", wind = [1, 0, 0] }, { type = "attractor", position = [1, 1, 0], softening = 0.2 }]
    collider = [{ type = "plane", normal = [0.1, 1, 0.2], friction = 0.3 }])");
  for (const bool kills : {false, true}) {
    alone.colliders[0].kill = kills;
    Scene crowd = alone;
    crowd.emitters.resize(3);
    crowd.emitters[1].name = "b";
    Scene family = crowd;
    family.emitters[1].parent.emplace().emitter = "a";
    const States wanted = run(alone, 4.005).read_particles();
    EXPECT_GT(wanted.size(), 1000U);
    EXPECT_TRUE(same_particles(run(crowd, 4.005).read_particles(), wanted));
    EXPECT_TRUE(same_particles(of_emitter(0, run(family, 4.005).read_particles()), wanted));
  }
}

TEST_P(Determinism, TheSeedChangesTheState) {
  Scene reseeded = small_fountain();
  reseeded.simulation.seed = 2;
  EXPECT_NE(run(reseeded, 1).hash(), run(small_fountain(), 1).hash());
}

}  // namespace
}  // namespace spindrift::tests
