#include "host/files/state_file.h"
#include "tests/host/busy_scene.h"
#include "tests/measures.h"

namespace spindrift::tests {
namespace {

using testing::HasSubstr;

/// A ball that has used the one collision that gives a birth.
constexpr std::string_view kBall = R"(
  force = [{ type = "gravity", emitters = ["ball"] }]
  collider = [{ type = "plane" }]
  emitter = [{ name = "mark", parent = { emitter = "ball", on = "collision" }, lifetime = 9 },
             { name = "ball", bursts = [{ count = 1 }], lifetime = [8, 9], position = [0, 5, 0], velocity = [1, 0, 0] }])";

/// That scene at 1.5 s, as the first release wrote it. Every release must read it, so it is never made again.
constexpr std::string_view kVersion1 =
    "5350494e53415645010000007d528633b800000000000000ba35cb93c1a30b5a5a000000000000000100000002000000"
    "000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000"
    "f7ffbf3f64de9f3f000000000000803f9238113e00000000010000000000000001000000000000000000000000000000"
    "0000000000000000010000000000000000000000000000009140c90300000000ca3b813fb0d128330000000000000000"
    "00000000000000000000000000000000";

constexpr std::string_view kFlakes = R"(
  mesh = [{ primitive = "plane", snow = { detail = 9, settle.emitters = ["flakes"] } }]
  collider = [{ type = "mesh", primitive = "cube", position = [0, -5, 0] }]
  emitter = [{ name = "flakes", rate = 2, lifetime = 2, position = [0.2, 0.8, 0.1], velocity = [0, -1, 0] }])";

/// That scene at 1.6 s, with settled snow and no digests of its geometry. It is never made again either.
constexpr std::string_view kVersion2 =
    "5350494e534156450200000003eb1eb6b800000000000000fc7f591f809ce4a960000000000000000100000001000000"
    "000000000000000000000000000000000000000000000000020000000000000002000000000000000000c00300000000"
    "cdcc4c3eeecc4c3ecdcccc3d00000000000080bf00000000000000000000000003000000000000000000a00500000000"
    "cdcc4c3e3533333fcdcccc3d00000000000080bf00000000000000000000000001000000000000000200000000000000"
    "02000000000000000000000000000000";

std::string from_hex(std::string_view digits) {
  std::string bytes;
  for (size_t at = 0; at < digits.size(); at += 2) {
    bytes += static_cast<char>(std::stoi(std::string(digits.substr(at, 2)), nullptr, 16));
  }
  return bytes;
}

class Checkpoints : public OnEachDevice {
 protected:
  std::string refusal_of(std::string_view bytes, const std::vector<std::string>& settings = {}) {
    Simulation simulation = run(parse_scene(kBall, "scene.toml", settings), 0.5);
    const uint64_t before = simulation.hash();
    std::string message = input_error_of([&] { simulation.load_state(files.write("given", bytes)); });
    EXPECT_EQ(simulation.hash() == before, message != "no error");
    return message;
  }

  Scratch files;
  const std::string stored = from_hex(kVersion1);
};
ON_EACH_DEVICE(Checkpoints);

TEST_P(Checkpoints, ResumeAsIfThereHadBeenNoStopOnEitherDevice) {
  Simulation unbroken = run(kBusyScene, 2.71);
  unbroken.save_state(files / "state");
  const uint64_t saved_hash = unbroken.hash();
  unbroken.advance_to(4.005);
  for (const DeviceKind device : {GetParam(), DeviceKind::cpu}) {
    Simulation resumed(parse_scene(kBusyScene), {.device = device});
    resumed.advance_to(3);
    resumed.load_state(files / "state");
    EXPECT_EQ(resumed.time(), 2.7);
    EXPECT_EQ(resumed.hash(), saved_hash);
    walk_to(resumed, 4.005);
    EXPECT_TRUE(same_particles(resumed.read_particles(), unbroken.read_particles()));
    EXPECT_EQ(resumed.census().total.born, unbroken.census().total.born.value());
    EXPECT_EQ(resumed.census().total.events_past_limit, unbroken.census().total.events_past_limit.value());
    resumed.advance_to(1);
    EXPECT_EQ(resumed.hash(), run(kBusyScene, 1).hash());
  }
}

TEST_P(Checkpoints, HaveTheSameBytesWhateverTheDeviceAndTheWayThere) {
  run(kBusyScene, 1.51).save_state(files / "jumped");
  Simulation walked(parse_scene(kBusyScene), {.device = DeviceKind::cpu});
  walk_to(walked, 1.5);
  walked.save_state(files / "walked");
  EXPECT_TRUE(files.read("jumped") == files.read("walked"));
}

TEST_P(Checkpoints, InMemoryRestoreIntoAnySimulationThatMovesAlike) {
  Simulation first = run(kBall, 1.51);
  const Snapshot snapshot = first.snapshot();
  EXPECT_EQ(snapshot.time(), 1.5);
  EXPECT_GE(snapshot.bytes(), 2 * sizeof(SavedParticle));
  first.advance_to(3);
  Simulation second = run(parse_scene(kBall, "scene.toml", {"emitter.ball.size=3"}), 7);
  second.restore(snapshot);
  EXPECT_EQ(second.time(), 1.5);
  second.advance_to(3);
  EXPECT_EQ(second.hash(), first.hash());

  Simulation other = run(parse_scene(kBall, "scene.toml", {"simulation.seed=2"}), 1);
  const uint64_t before = other.hash();
  EXPECT_THAT(input_error_of([&] { other.restore(snapshot); }), HasSubstr("from another scene"));
  EXPECT_EQ(other.hash(), before);
}

TEST_P(Checkpoints, AreWorthKeepingOnlyWhereThereIsAHistory) {
  EXPECT_FALSE(start(kBall).has_history());
  EXPECT_TRUE(start("emitter = [{ bursts = [{ count = 1 }], lifetime = inf }]").has_history());
}

TEST_P(Checkpoints, KeepSkippedTotalsUnknown) {
  run(kBusyScene, 1e6).save_state(files / "state");
  Simulation resumed = start(kBusyScene);
  resumed.load_state(files / "state");
  resumed.advance_to(1e6 + 0.5);
  EXPECT_EQ(resumed.hash(), run(kBusyScene, 1e6 + 0.5).hash());
  EXPECT_EQ(resumed.census().total.born, std::nullopt);
}

TEST_P(Checkpoints, AreResumedAndNotReplayed) {
  SavedState state = read_state_file(files.write("state", stored), stored.size());
  state.emitters[0].particles[0].position.z = 7;
  write_state_file(files / "state", state);
  Simulation simulation = start(kBall);
  simulation.load_state(files / "state");
  simulation.advance_to(5);
  EXPECT_EQ(simulation.read_particles().back().position.z, 7);
}

TEST_P(Checkpoints, OfVersion1StillOpen) {
  Simulation simulation = start(kBall);
  simulation.load_state(files.write("state", stored));
  EXPECT_EQ(simulation.time(), 1.5);
  simulation.advance_to(2.2);
  const States states = simulation.read_particles();
  ASSERT_EQ(states.size(), 2U);
  EXPECT_THAT(states[0].position, IsNear({std::sqrt(10 / kGravity), 0, 0}, 1e-4));
  EXPECT_NEAR(states[1].position.x, 2.2, 1e-4);
  EXPECT_EQ(simulation.census().total.born, 2);
  EXPECT_EQ(simulation.census().total.events_past_limit, 1);
}

TEST_P(Checkpoints, OfVersion2StillOpen) {
  Simulation simulation = start(kFlakes);
  simulation.load_state(files.write("state", from_hex(kVersion2)));
  EXPECT_EQ(simulation.time(), 1.6);
  EXPECT_EQ(simulation.census().settled.at(0), 2);
  simulation.advance_to(3.1);
  EXPECT_EQ(simulation.census().settled.at(0), 5);
  EXPECT_EQ(simulation.hash(), run(kFlakes, 3.1).hash());
}

TEST_P(Checkpoints, OutliveChangesToTheLooksTheViewAndTheOrderOfEmitters) {
  EXPECT_EQ(refusal_of(stored, {"emitter.ball.size=3", "emitter.ball.color='#ff0000'", "camera.fov=20",
                                "emitter.mark.blend='additive'", "simulation.seed=1"}),
            "no error");
  Scene swapped = parse_scene(kBall);
  std::swap(swapped.emitters[0], swapped.emitters[1]);
  Simulation simulation(swapped, options());
  simulation.load_state(files.write("state", stored));
  EXPECT_NEAR(simulation.read_particles().at(0).position.x, 1.5, 1e-4);
}

TEST_P(Checkpoints, FromAnotherSceneAreRefused) {
  for (const char* setting :
       {"simulation.seed=2", "simulation.steps_per_second=30", "emitter.ball.lifetime=9", "emitter.mark.parent.count=2",
        "emitter.ball.shape.type='sphere'", "collider.plane.bounce=0.4", "force.gravity.acceleration=[0,-9,0]"}) {
    EXPECT_THAT(refusal_of(stored, {setting}), HasSubstr("from another scene")) << setting;
  }
}

TEST_P(Checkpoints, CutOffAnywhereAreRefused) {
  for (size_t size = 0; size < stored.size(); ++size) {
    ASSERT_THAT(refusal_of(stored.substr(0, size)), HasSubstr("cut off")) << size;
  }
}

TEST_P(Checkpoints, AlteredAnywhereAreRefused) {
  constexpr size_t kContents = 24;
  for (size_t at = 0; at < stored.size(); ++at) {
    std::string altered = stored;
    altered[at] ^= 1;
    ASSERT_THAT(refusal_of(altered), HasSubstr(at < kContents ? "cannot be loaded" : "altered")) << at;
  }
  EXPECT_THAT(refusal_of(stored + "\n"), HasSubstr("altered"));
}

TEST_P(Checkpoints, WithAParticleThatTheSceneCannotHaveAreRefused) {
  SavedState state = read_state_file(files.write("state", stored), stored.size());
  state.emitters[0].particles[0].id = 5000;
  write_state_file(files / "state", state);
  EXPECT_THAT(refusal_of(files.read("state")), HasSubstr("altered"));
}

TEST_P(Checkpoints, WithAnIdThatIsTooOldForItsBirthAreRefused) {
  Simulation simulation = run("emitter = [{ rate = 100, lifetime = 2 }]", 3);
  simulation.save_state(files / "state");
  SavedState state = read_state_file(files / "state", 1 << 20);
  state.emitters[0].particles.front().birth = state.emitters[0].particles.back().birth;
  write_state_file(files / "state", state);
  EXPECT_THAT(input_error_of([&] { simulation.load_state(files / "state"); }), HasSubstr("altered"));
}

TEST_P(Checkpoints, WithTotalsThatNoSceneCanReachAreRefused) {
  Simulation simulation = start(R"(
    mesh = [{ primitive = "plane", snow = { detail = 9, settle.emitters = ["flakes"] } }]
    emitter = [{ name = "flakes", rate = 10 }])");
  const auto refusal_after = [&](const std::function<void(SavedState&)>& change) {
    simulation.save_state(files / "state");
    SavedState state = read_state_file(files / "state", 1 << 20);
    change(state);
    write_state_file(files / "state", state);
    return input_error_of([&] { simulation.load_state(files / "state"); });
  };
  EXPECT_EQ(refusal_after([](SavedState& state) { state.landings.at(0).at(0) = 7; }), "no error");
  EXPECT_THAT(refusal_after([](SavedState& state) { state.landings.at(0).at(0) = ~0ULL; }), HasSubstr("altered"));
  EXPECT_THAT(refusal_after([](SavedState& state) { state.emitters[0].totals->dropped = ~0ULL; }),
              HasSubstr("altered"));
}

TEST_P(Checkpoints, ThatAreNewerOrAreNoCheckpointsAreRefused) {
  std::string newer = stored;
  newer[8] = 4;
  EXPECT_THAT(refusal_of(newer), HasSubstr("version 4, which is newer"));
  EXPECT_THAT(refusal_of(kBall), HasSubstr("other kind of file"));
}

}  // namespace
}  // namespace spindrift::tests
