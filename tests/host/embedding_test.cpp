// A simulation inside the caller's frame: its memory, its buffers, and steps that are replayed.

#include <thread>

#include "tests/host/busy_scene.h"
#include "tests/host/on_host.h"

namespace spindrift::tests {
namespace {

using testing::HasSubstr;

class Embedding : public OnEachDevice {};
ON_EACH_DEVICE(Embedding);

/// The records that a frame draws, in order. Gaps hold whatever was there.
std::vector<uint32_t> records_in(Simulation& simulation, const FrameTarget& target) {
  const FrameLayout& layout = simulation.frame_layout();
  std::vector<uint32_t> words(layout.record_bytes / sizeof(uint32_t));
  simulation.download(target.memory.first(layout.record_bytes), reinterpret_cast<std::byte*>(words.data()));
  std::vector<uint32_t> records;
  for (size_t batch = 0; batch < words.size(); batch += layout.batch_bytes() / sizeof(uint32_t)) {
    for (size_t slot = 0; slot < words[batch]; ++slot) {
      const auto word = [&](size_t plane) {
        return words[batch + layout.header_words + plane * layout.batch_size + slot];
      };
      for (size_t plane = 0; plane < 6 && word(3) >> 16 != 0; ++plane) records.push_back(word(plane));
    }
  }
  return records;
}

TEST_P(Embedding, TheCallersAllocatorGivesTheMemoryAndGetsItBack) {
  HostVisible memory(GetParam());
  const Scene scene = load_scene("fountain", {"emitter.spray.rate=50000"});
  {
    Simulation simulation(scene, memory.options());
    simulation.advance_to(1);
    EXPECT_GT(memory.bytes_lent, 0);
    EXPECT_EQ(simulation.hash(), run(scene, 1).hash());
  }
  EXPECT_EQ(memory.bytes_lent, 0);
  EXPECT_THAT(input_error_of([&] { Simulation(scene, {.memory = &memory}); }), HasSubstr("set Options::device"));
}

TEST_P(Embedding, StepsByTheDevicesClockMoveTimeOn) {
  Scene scene = busy_scene();
  const Handle handle = scene.handle_for(scene.emitters[0].position);
  Simulation replayed(scene, options());
  Simulation plain(scene, {.device = GetParam(), .graphs = false});
  const FrameTarget replayed_target{replayed.own_frame_memory()};
  const FrameTarget plain_target{plain.own_frame_memory()};
  for (Simulation* simulation : {&replayed, &plain}) simulation->advance_to(0.005);
  for (int step = 1; step <= 60; ++step) {
    for (Simulation* simulation : {&replayed, &plain}) simulation->move(handle, {step / 64.0, 1, 0});
    replayed.enqueue_step(replayed_target);
    plain.advance_to(plain.time_after(1), plain_target);
  }
  EXPECT_EQ(replayed.time(), plain.time());
  EXPECT_EQ(replayed.hash(), plain.hash());
  EXPECT_THAT(records_in(plain, plain_target), testing::SizeIs(testing::Gt(600)));
  EXPECT_EQ(records_in(replayed, replayed_target), records_in(plain, plain_target));

  replayed.enqueue_step();
  for (Simulation* simulation : {&replayed, &plain}) simulation->advance_to(2.5);
  EXPECT_EQ(replayed.hash(), plain.hash());
}

TEST_P(Embedding, WhatTheHostStepsIsNotReplayed) {
  EXPECT_THAT(input_error_of([] { start("emitter = [{ contacts.radius = 0.1 }]").enqueue_step(); }),
              HasSubstr("with contacts"));
  Simulation snowy = start("emitter = [{}]\nmesh = [{ primitive = 'cube', snow.level = 1 }]");
  EXPECT_THAT(input_error_of([&] { snowy.enqueue_step({snowy.own_frame_memory()}); }), HasSubstr("deformed meshes"));
}

TEST_P(Embedding, ItsOwnGraphDrawsTheSameFrames) {
  Simulation with(busy_scene(), options());
  Simulation without(busy_scene(), {.device = GetParam(), .graphs = false});
  for (int frame = 1; frame <= 60; ++frame) {
    const auto draw = [&](Simulation& simulation) {
      const FrameTarget target{simulation.own_frame_memory(), {}, {frame / 20 % 2, 0, -1}};
      simulation.advance_to(frame == 30 ? simulation.time() + 0.004 : simulation.time_after(1), target);
      return records_in(simulation, target);
    };
    ASSERT_EQ(draw(with), draw(without)) << "frame " << frame;
  }
  EXPECT_EQ(with.hash(), without.hash());
}

TEST_P(Embedding, DrawCommandsCoverEveryRecord) {
  HostVisible memory(GetParam());
  Simulation simulation(parse_scene("emitter = [{ bursts = [{ count = 600 }] }]"), memory.options());
  const FrameTarget target{simulation.own_frame_memory()};
  const DrawGroup& sprites = simulation.frame_layout().sprites;
  std::pmr::vector<DrawCommand> commands(sprites.batches, &memory);
  simulation.advance_to(0.5, target);
  simulation.write_draw_commands(target, sprites, commands, 6);
  simulation.wait();
  using testing::FieldsAre;
  EXPECT_THAT(commands, testing::ElementsAre(FieldsAre(256 * 6, 1, 0, 0), FieldsAre(256 * 6, 1, 256 * 6, 0),
                                             FieldsAre(88 * 6, 1, 512 * 6, 0)));

  EXPECT_THAT(input_error_of([&] { simulation.write_draw_commands(target, sprites, std::span(commands).first(2), 6); }),
              HasSubstr("needs 3 draw commands, and there is room for 2"));
  EXPECT_THAT(input_error_of([&] { simulation.write_draw_commands(target, {1, 3}, commands, 6); }), HasSubstr("group"));
  EXPECT_THAT(input_error_of([&] { simulation.enqueue_step({target.memory.first(64)}); }), HasSubstr("target has 64"));
}

TEST_P(Embedding, ParticlesLandOnTheCallersOwnTriangles) {
  const std::vector<Vertex> vertices{{{-9, 1, 9}}, {{9, 1, 9}}, {{0, 1, -9}}};
  const std::vector<glm::uvec3> triangles{{0, 1, 2}};
  Scene scene = parse_scene(
      "emitter = [{ bursts = [{ count = 1 }], position = [0, 2, 0], velocity = [0, -2, 0], lifetime = 9 }]");
  scene.meshes.emplace_back().source.geometry = make_geometry(vertices, triangles);
  scene.colliders.push_back({.kind = MeshCollider{.mesh = "mesh"}, .bounce = 1});
  Simulation simulation = run(scene, 1);
  EXPECT_NEAR(simulation.read_particles().at(0).position.y, 2, 1e-3);
  EXPECT_EQ(simulation.read_mesh(0).at(2).normal, vec3(0, 1, 0));

  EXPECT_THAT(input_error_of([&] { make_geometry(std::span(vertices).first(2), triangles); }),
              HasSubstr("triangle 0 uses vertex 2"));
  EXPECT_THAT(input_error_of([] { make_geometry(std::vector<Vertex>{{}, {vec3(INFINITY)}}, {}); }),
              HasSubstr("vertex 1"));
}

TEST_P(Embedding, APrewarmCanBeStopped) {
  const Scene scene = parse_scene("emitter = [{ rate = 10, lifetime = 20, prewarm = 20 }]");
  const Options stopping{.device = GetParam(), .on_long_work = [] { throw InputError("stopped"); }};
  EXPECT_EQ(input_error_of([&] { Simulation(scene, stopping); }), "stopped");
}

TEST(Threads, TwoSimulationsOnTheCpuDoNotAffectEachOther) {
  const auto play = [](float side) {
    Scene scene = busy_scene();
    const Handle handle = scene.handle_for(scene.emitters[0].position);
    Simulation simulation(scene, {.device = DeviceKind::cpu});
    for (int frame = 1; frame <= 100; ++frame) {
      simulation.move(handle, {side * static_cast<float>(frame) / 100, 1, 0});
      simulation.advance_to(simulation.time_after(1), {simulation.own_frame_memory()});
    }
    return simulation.hash();
  };
  uint64_t left = 0;
  std::thread other([&] { left = play(-1); });
  const uint64_t right = play(1);
  other.join();
  EXPECT_EQ(left, play(-1));
  EXPECT_EQ(right, play(1));
  EXPECT_NE(left, right);
}

}  // namespace
}  // namespace spindrift::tests
