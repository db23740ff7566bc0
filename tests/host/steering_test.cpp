// The caller's hand in a scene: views, handles, bursts and events.

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "tests/host/busy_scene.h"
#include "tests/host/on_host.h"

namespace spindrift::tests {
namespace {

using testing::HasSubstr;

class Steering : public OnEachDevice {};
ON_EACH_DEVICE(Steering);

constexpr std::string_view kSpray = R"(
  emitter = [{ name = "a", rate = 3000, lifetime = [0.2, 0.5], radial_speed = 2, position = [0, 0.2, 0] }]
  force = [{ type = "gravity" }]
  collider = [{ type = "plane" }])";

constexpr std::string_view kGrains = R"(
  emitter = [{ name = "a", rate = 600, lifetime = 0.4, shape.type = "box", contacts.radius = 0.04 }]
  force = [{ type = "gravity" }])";

TEST_P(Steering, AViewHoldsWhatIsReadOut) {
  for (const std::string_view toml : {kSpray, kGrains, kBusyScene}) {
    HostVisible memory(GetParam());
    Simulation simulation(parse_scene(toml), memory.options());
    simulation.advance_to(1);
    std::map<std::pair<int, uint64_t>, ParticleState> wanted;
    for (const ParticleState& state : simulation.read_particles()) wanted[{state.emitter, state.id}] = state;
    size_t seen = 0;
    for (int emitter = 0; emitter < std::ssize(simulation.scene().emitters); ++emitter) {
      const std::string& name = simulation.scene().emitters[emitter].name;
      const ParticleView view = simulation.particles(name);
      const int64_t* count = simulation.count_alive(name);
      simulation.wait();
      EXPECT_EQ(*count, simulation.census().emitters[emitter].alive);
      for (const int64_t slot : live_slots(view)) {
        const ParticleState& state = wanted.at({emitter, view.id(slot)});
        ASSERT_EQ(view.position(slot), state.position);
        ASSERT_EQ(view.velocity(slot), state.velocity);
        ASSERT_NEAR(view.age(slot), state.age, 1e-6);
        ++seen;
      }
    }
    EXPECT_EQ(seen, wanted.size());
    EXPECT_GT(seen, 100);
  }
}

TEST_P(Steering, WhatAViewWritesIsTakenUpAndSaved) {
  for (const std::string contacts : {"", ", contacts.radius = 0.001"}) {
    HostVisible memory(GetParam());
    Simulation simulation(
        parse_scene("emitter = [{ name = 'a', bursts = [{ count = 600 }], lifetime = 9" + contacts + " }]"),
        memory.options());
    simulation.advance_to(0.5);
    const ParticleView view = simulation.particles("a");
    simulation.wait();
    for (const int64_t slot : live_slots(view)) {
      view.set_position(slot, {view.id(slot), 0, 0});
      view.set_velocity(slot, {0, 2, 0});
      if (view.id(slot) % 3 == 0) view.kill(slot);
    }
    EXPECT_TRUE(simulation.has_history());
    const Snapshot snapshot = simulation.snapshot();
    simulation.advance_to(1.5);
    const std::vector<ParticleState> particles = simulation.read_particles();
    ASSERT_EQ(particles.size(), 400);
    for (const ParticleState& particle : particles) {
      ASSERT_NE(particle.id % 3, 0);
      ASSERT_EQ(particle.position.x, particle.id);
      ASSERT_NEAR(particle.position.y, 2, 1e-3);
    }
    const uint64_t hash = simulation.hash();
    simulation.restore(snapshot);
    simulation.advance_to(1.5);
    EXPECT_EQ(simulation.hash(), hash);
  }
}

TEST_P(Steering, LookingChangesNothing) {
  for (const std::string_view toml : {kSpray, kGrains}) {
    Scene scene = parse_scene(toml);
    scene.emitters[0].reports.emplace();
    scene.emitters[0].capacity = 100;
    Simulation simulation(scene, options());
    simulation.particles("a");
    for (int frame = 1; frame <= 50; ++frame) simulation.advance_to(frame / 50.0);
    EXPECT_EQ(simulation.hash(), run(toml, 1).hash());
  }
}

TEST_P(Steering, AMovedEmitterGivesBirthAllAlongItsWay) {
  for (const int frames : {7, 60, 144, 2000}) {
    Scene scene = parse_scene("emitter = [{ rate = 600, lifetime = 9, inherit_velocity = 0.5 }]");
    const Handle handle = scene.handle_for(scene.emitters[0].position);
    Simulation simulation(scene, options());
    for (int frame = 1; frame <= frames; ++frame) {
      const double time = 1.0 * frame / frames;
      simulation.move(handle, {4 * time, 0, 0});
      simulation.advance_to(time);
    }
    const std::vector<ParticleState> particles = simulation.read_particles();
    ASSERT_EQ(particles.size(), 601);
    for (const ParticleState& particle : std::span(particles).subspan(1))
      ASSERT_NEAR(particle.position.x, 4 * (1 - particle.age) + 2 * particle.age, 2e-3) << frames << " frames";
  }
}

TEST_P(Steering, AMovedColliderSweepsAsOneWithKeysDoes) {
  const std::string toml = R"(
    emitter = [{ bursts = [{ count = 500 }], lifetime = 9, shape.type = "box" }]
    collider = [{ type = "sphere", radius = 0.4, position.keys = [[0, [-8, 0, 0]], [0.25, [7, 0, 0]]] }])";
  Scene scene = parse_scene(toml);
  const Handle ball = scene.handle_for(scene.colliders[0].position);
  Simulation simulation(scene, options());
  for (int frame = 1; frame <= 15; ++frame) {
    simulation.move(ball, {frame - 8, 0, 0});  // more than its width in each
    simulation.advance_to(frame / 60.0);
  }
  const std::vector<ParticleState> particles = simulation.read_particles();
  EXPECT_GT(std::ranges::count_if(particles, [](const auto& particle) { return particle.velocity.x > 0; }), 150);
  EXPECT_EQ(simulation.hash(), run(toml, 0.25).hash());
}

TEST_P(Steering, OneHandleMovesTheHoleAndItsPull) {
  Scene scene = parse_scene(R"(
    emitter = [{ bursts = [{ time = 0.5, count = 1 }], lifetime = 9 }]
    force = [{ type = "attractor" }]
    mesh = [{ primitive = "cube", black_hole = { position = [5, 0, 0], control = 2 } }])");
  Animated<vec3>& hole = scene.meshes[0].black_hole.value().position;
  const Handle handle = scene.handle_for(hole);
  std::get<Attractor>(scene.forces[0].kind).position = hole;
  Simulation simulation(scene, options());
  simulation.move(handle, {0, 0, -3});
  simulation.advance_to(0.25);
  simulation.advance_to(1);
  for (const Vertex& vertex : simulation.read_mesh(0)) ASSERT_LT(glm::distance(vertex.position, {0, 0, -3}), 1e-4);
  EXPECT_NEAR(simulation.read_particles().at(0).velocity.z, -0.5 / 9, 1e-3);
  EXPECT_EQ(simulation.read_particles().at(0).velocity.x, 0);
}

TEST_P(Steering, BurstsThatAreFiredAreAsThoseInAScene) {
  for (const char* extra : {"", ", contacts.radius = 0.01", " }, { name = 'b', parent.emitter = 'a', lifetime = 0.1"}) {
    Scene scene = parse_scene(fmt::format(
        "emitter = [{{ name = 'a', rate = 70, lifetime = 0.2, shape.type = 'box', radial_speed = 1{} }}]", extra));
    Scene listed = scene;
    scene.emitters[0].capacity = 1000;
    Simulation simulation(scene, options());
    constexpr double kTick = 0x1p-20 / 60;
    int refused = 0;
    for (int frame = 0; frame < 240; ++frame) {
      simulation.advance_to(frame / 160.0);
      const int count = 30 + frame % 7 * 11;
      if (simulation.fire("a", count)) {
        listed.emitters[0].bursts.push_back({frame / 160.0 + kTick, count, {}, {}});
      } else {
        ++refused;
      }
    }
    simulation.advance_to(1.5);
    EXPECT_GT(refused, 50);
    EXPECT_LT(refused, 200);
    EXPECT_EQ(simulation.hash(), run(listed, 1.5).hash()) << extra;
  }
}

TEST_P(Steering, FiredBurstsOutlastJumpsAndPauses) {
  for (const char* keys : {"lifetime = 0.01", "lifetime = [0.1, 1], rate = 900, prewarm = 2", "lifetime = inf"}) {
    Scene scene = parse_scene(fmt::format("emitter = [{{ name = 'a', radial_speed = 1, {} }}]", keys));
    Scene listed = scene;
    scene.emitters[0].capacity = 5000;
    Simulation simulation(scene, options());
    for (int frame = 0; frame < 40; ++frame) {
      const double now = simulation.time();
      if (simulation.fire("a", 290))
        listed.emitters[0].bursts.push_back({now + listed.emitters[0].prewarm + 0x1p-20 / 60, 290, {}, {}});
      simulation.advance_to(now + std::array{1, 0, 32, 3, 900, 64, 7}[frame % 7] / 256.0);
      Simulation wanted = run(listed, simulation.time());
      ASSERT_EQ(simulation.hash(), wanted.hash()) << keys << ", frame " << frame;
      ASSERT_EQ(simulation.census().total.alive, wanted.census().total.alive) << keys << ", frame " << frame;
    }
  }
}

TEST_P(Steering, TheCapacityComesBackAfterALifetime) {
  Scene scene = parse_scene("emitter = [{ name = 'a', lifetime = 1 }]");
  scene.emitters[0].capacity = 1000;
  Simulation simulation(scene, options());
  for (int second = 0; second < 5; ++second) {
    simulation.advance_to(second);
    EXPECT_TRUE(simulation.fire("a", 1000));
    simulation.advance_to(second + 0.9);
    EXPECT_FALSE(simulation.fire("a", 1));
    EXPECT_EQ(simulation.census().total.alive, 1000);
  }
  EXPECT_THAT(input_error_of([&] { simulation.snapshot(); }), HasSubstr("cannot hold bursts that were fired"));
  simulation.advance_to(0.5);
  EXPECT_EQ(simulation.census().total.born, 0);
  EXPECT_EQ(simulation.snapshot().time(), 0.5);
}

TEST_P(Steering, EachEventIsListedOnceAtItsTimeAndPlace) {
  // Each falls a metre in 0.25 s, bounces, and dies at 0.4 s. The ring turns several times.
  Scene scene = parse_scene(R"(
    emitter = [{ name = "a", rate = 1000, stop = 2, lifetime = 0.4, position = [0, 1, 0], velocity = [0, -4, 0] }]
    collider = [{ type = "plane", bounce = 0.5 }])");
  scene.emitters[0].reports.emplace();
  for (const int frames : {1, 50, 400}) {
    Simulation simulation(scene, options());
    std::set<std::pair<uint64_t, Event::Kind>> seen;
    for (int frame = 1; frame <= frames; ++frame) {
      simulation.advance_to(2.5 * frame / frames);
      if (frame % 5 == 0) simulation.read_particles();
      for (const Event& event : simulation.read_events("a")) {
        const bool dies = event.kind == Event::Kind::death;
        ASSERT_TRUE(seen.emplace(event.id, event.kind).second);
        ASSERT_NEAR(event.time, static_cast<double>(event.id) / 1000 + (dies ? 0.4 : 0.25), 1e-4);
        ASSERT_NEAR(event.position.y, dies ? 0.3 : 0, 1e-3);
        ASSERT_NEAR(event.velocity.y, 2, 1e-4);
      }
    }
    EXPECT_EQ(seen.size(), 4000) << frames << " frames";
  }
}

TEST_P(Steering, EventsThatDoNotFitAreCounted) {
  for (const std::string contacts : {"", ", contacts.radius = 0.001"}) {
    Scene scene =
        parse_scene("emitter = [{ name = 'a', bursts = [{ count = 300 }], shape.type = 'box'" + contacts + " }]");
    scene.emitters[0].reports = Reports{.capacity = 100};
    HostVisible memory(GetParam());
    Simulation simulation(scene, memory.options());
    simulation.advance_to(2);
    simulation.wait();
    EXPECT_EQ(simulation.events("a").size(), 100);
    EXPECT_EQ(simulation.events("a").lost(), 200);
    EXPECT_THAT(input_error_of([&] { simulation.read_events("a"); }), HasSubstr("had 300 events"));
  }
}

TEST_P(Steering, MistakesAreNamed) {
  Scene scene = parse_scene("emitter = [{ name = 'spray' }, { name = 'mist', parent.emitter = 'spray' }]");
  const Handle handle = scene.handle_for(scene.emitters[0].position);
  Simulation simulation(scene, options());
  EXPECT_THAT(input_error_of([&] { simulation.particles("sprey"); }), HasSubstr("spray"));
  EXPECT_THAT(input_error_of([&] { simulation.events("spray"); }), HasSubstr("set its reports"));
  EXPECT_THAT(input_error_of([&] { (void)simulation.fire("spray", 1); }), HasSubstr("set its capacity"));
  EXPECT_THAT(input_error_of([&] { simulation.move({}, {}); }), HasSubstr("not of this scene"));
  EXPECT_THAT(input_error_of([&] { simulation.move(handle, {0, NAN, 0}); }), HasSubstr("cannot move to [0, nan, 0]"));
  scene.handles.clear();
  EXPECT_THAT(input_error_of([&] { Simulation(scene, options()); }), HasSubstr("from another scene"));
  scene.emitters[1].capacity = 5;
  EXPECT_THAT(input_error_of([&] { Simulation(scene, options()); }), HasSubstr("remove its capacity"));
}

}  // namespace
}  // namespace spindrift::tests
