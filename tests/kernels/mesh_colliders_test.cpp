#include "tests/measures.h"

namespace spindrift::tests {
namespace {

using testing::HasSubstr;

class MeshColliders : public OnEachDevice {};
ON_EACH_DEVICE(MeshColliders);

double farthest_along_an_axis(const States& states) {
  return worst(states, [](const ParticleState& state) {
    const vec3 way = glm::abs(state.position);
    return std::max({way.x, way.y, way.z});
  });
}

TEST_P(MeshColliders, LetNothingThroughAWallWithNoThickness) {
  for (const float side : {1.0F, -1.0F}) {
    // Every particle is aimed at an edge or a corner of the wall's triangles.
    const States states = run(fmt::format(R"(
      simulation.steps_per_second = 30
      collider = [{{ type = "mesh", primitive = "quad", segments = 128, scale = 4 }}]
      [[emitter]]
      position = [0, 0, {}]
      shape = {{ type = "grid", counts = [100, 100, 1], spacing = 0.03125 }}
      bursts = [{{ count = 10000 }}]
      velocity = [0, 0, {}])",
                                          side, -100 * side),
                              0.5)
                              .read_particles();
    ASSERT_EQ(states.size(), 10000U);
    EXPECT_LT(worst(states, [&](const ParticleState& state) { return state.velocity.z - 50 * side; }), 0.01);
  }
}

TEST_P(MeshColliders, HoldFastParticlesInAClosedMesh) {
  for (const char* primitive : {"cube", "sphere", "cone", "cylinder"}) {
    const States states = run(fmt::format(R"(
      force = [{{ type = "gravity" }}]
      collider = [{{ type = "mesh", primitive = "{}", segments = 12, rotation = [180, 0, 0], bounce = 0.7 }}]
      emitter = [{{ bursts = [{{ count = 500 }}], lifetime = 9, radial_speed = [0, 300] }}])",
                                          primitive),
                              3)
                              .read_particles();
    ASSERT_EQ(states.size(), 500U);
    EXPECT_LT(farthest_along_an_axis(states), 0.5) << primitive;
  }
}

TEST_P(MeshColliders, HoldParticlesThatSkimFromFacetToFacet) {
  const States states = run(R"(
    force = [{ type = "gravity" }]
    collider = [{ type = "mesh", primitive = "sphere", segments = 400, scale = 8, bounce = 0.7 }]
    [[emitter]]
    position = [0, -3.995, 0]
    shape = { type = "disc", radius = 0.1 }
    bursts = [{ count = 3000 }]
    radial_speed = [3, 8])",
                            0.9)
                            .read_particles();
  EXPECT_LT(worst(states, [](const ParticleState& state) { return glm::length(state.position); }), 4);
}

TEST_P(MeshColliders, HoldParticlesInTheTipOfANarrowFunnel) {
  const States states = run(R"(
    force = [{ type = "gravity" }]
    collider = [{ type = "mesh", primitive = "cone", segments = 5, rotation = [180, 0, 0], scale = [0.1, 1, 0.1], bounce = 0 }]
    emitter = [{ bursts = [{ count = 64 }], lifetime = 99, radial_speed = [0, 3] }])",
                            20)
                            .read_particles();
  EXPECT_LT(farthest_along_an_axis(states), 0.5);
  EXPECT_LT(mean(states, [](const ParticleState& state) { return state.position.y; }), -0.45);
}

TEST_P(MeshColliders, ThatTurnAndMoveCarryParticlesAlong) {
  for (const char* keys : {"", "contacts = { radius = 0.02 }"}) {
    const States states = run(fmt::format(R"(
      force = [{{ type = "gravity" }}]
      collider = [{{ type = "mesh", mesh = "drum", friction = 0.5 }}]
      [[mesh]]
      name = "drum"
      primitive = "cube"
      position.keys = [[0, [0, 0, 0]], [3, [9, 0, 0]]]
      rotation.keys = [[0, [0, 0, 0]], [3, [360, 0, 720]]]
      [[emitter]]
      shape = {{ type = "sphere", radius = 0.4 }}
      bursts = [{{ count = 300 }}]
      lifetime = 9
      {})",
                                          keys),
                              3)
                              .read_particles();
    ASSERT_EQ(states.size(), 300U);
    EXPECT_LT(worst(states, [](const ParticleState& state) { return glm::distance(state.position, vec3(9, 0, 0)); }),
              0.87);
  }
}

TEST_P(MeshColliders, ThatSpinHoldParticlesInAWedge) {
  for (const char* keys : {"", "contacts = { radius = 0.002, stiffness = 1e5 }"}) {
    const States states = run(fmt::format(R"(
      force = [{{ type = "gravity" }}]
      emitter = [{{ bursts = [{{ count = 64 }}], lifetime = 99, radial_speed = [0, 3]{} }}]
      [[collider]]
      type = "mesh"
      primitive = "cone"
      segments = 5
      scale = [0.2, 1, 0.2]
      bounce = 0.1
      rotation = {{ keys = [[0, [0, 0, 0]], [0.71, [0, 0, 360]]], loop = true }})",
                                          *keys != 0 ? std::string(", ") + keys : ""),
                              3)
                              .read_particles();
    EXPECT_LT(farthest_along_an_axis(states), 0.52) << keys;
  }
}

TEST_P(MeshColliders, SweepParticlesAlongAFloor) {
  const States states = run(R"(
    force = [{ type = "gravity" }]
    emitter = [{ position = [1, 0.3, 0], shape = { type = "sphere", radius = 0.3 }, bursts = [{ count = 200 }], lifetime = 9 }]
    [[collider]]
    type = "plane"
    friction = 0.8
    [[collider]]
    type = "mesh"
    primitive = "quad"
    scale = 4
    rotation = [0, 90, 0]
    position.keys = [[0, [0, 0, 0]], [3, [9, 0, 0]]])",
                            3)
                            .read_particles();
  EXPECT_EQ(mean(states, [](const ParticleState& state) { return state.position.x > 9; }), 1);
}

TEST_P(MeshColliders, BounceAsTheSameAnalyticShapeDoes) {
  const auto bounced_off = [](const std::string& collider) {
    return only_particle(run(fmt::format(R"(
      force = [{{ type = "gravity" }}]
      collider = [{{ {}, rotation = [0, 0, 10], bounce = 0.6, friction = 0.2 }}]
      )",
                                         collider) +
                                 one_particle("position = [0, 2, 0]\nvelocity = [0.5, 0, 0.3]"),
                             1.7));
  };
  const ParticleState wanted = bounced_off(R"(type = "plane")");
  const ParticleState found = bounced_off(R"(type = "mesh", primitive = "plane", segments = 9, scale = [-8, 0, 8])");
  EXPECT_THAT(found.position, IsNear(wanted.position, 2e-3));
  EXPECT_THAT(found.velocity, IsNear(wanted.velocity, 5e-3));
}

TEST_P(MeshColliders, AreOpenPastTheirEdges) {
  const Census census = run(R"(
    collider = [{ type = "mesh", primitive = "plane", kill = true }]
    [[emitter]]
    name = "rain"
    position = [0, 1, 0]
    shape = { type = "grid", counts = [20, 1, 20], spacing = 0.1 }
    bursts = [{ count = 400 }]
    velocity = [0, -5, 0]
    [[emitter]]
    parent = { emitter = "rain", on = "collision" })",
                            0.5)
                            .census();
  EXPECT_EQ(census.emitters[0].alive, 300);
  EXPECT_EQ(census.emitters[1].born, 100);
}

TEST_P(MeshColliders, KeepParticlesThatAreBornOnThemOutside) {
  const States states = run(R"(
    collider = [{ type = "mesh", primitive = "sphere", rotation = [10, 20, 30] }]
    [[emitter]]
    rotation = [10, 20, 30]
    shape = { type = "mesh", primitive = "sphere" }
    bursts = [{ count = 2000 }]
    radial_speed = 1)",
                            0.5)
                            .read_particles();
  EXPECT_LT(worst(states, [](const ParticleState& state) { return glm::length(state.position) - 1; }), 0.01);
}

TEST_P(MeshColliders, ThatSpinFastOrLoopAreMetAlikeHoweverTheyAreCulled) {
  const auto far_spheres = [](int count) {
    std::string toml;
    while (count-- > 0) toml += fmt::format("[[collider]]\ntype = 'sphere'\nposition = [{}, 1e4, 0]\n", count);
    return toml;
  };
  for (const char* motion :
       {"rotation.keys = [[0, [0, 0, 0]], [1, [0, 6600, 0]]]",
        "position = { keys = [[0.15, [0, 0, 0]], [0.2, [1, 0, 0]], [0.2291, [0, 0, 0]]], loop = true }"}) {
    const std::string toml = fmt::format(
        "[[emitter]]\nshape = {{ type = 'box', size = [3, 1, 3] }}\nrate = 6000\n"
        "[[collider]]\ntype = 'mesh'\nprimitive = 'cube'\nscale = [2, 0.5, 0.1]\n{}\n",
        motion);
    const uint64_t alone = run(toml, 0.5).hash();
    EXPECT_EQ(run(toml + far_spheres(3), 0.5).hash(), alone) << motion;
    EXPECT_EQ(run(toml + far_spheres(14), 0.5).hash(), alone) << motion;
  }
}

TEST_P(MeshColliders, SeekAndKeepCheckpointsOnlyWhileTheMeshIsTheSame) {
  constexpr std::string_view kShower = R"(
    force = [{ type = "gravity" }]
    mesh = [{ primitive = "torus", rotation = { keys = [[0, [0, 0, 0]], [2, [0, 0, 360]]], loop = true } }]
    collider = [{ type = "mesh", mesh = "mesh" }]
    emitter = [{ position = [0, 1, 0], shape = { type = "disc", radius = 0.5 }, rate = 500 }])";
  Simulation walked = start(kShower);
  EXPECT_FALSE(walked.has_history());
  walk_to(walked, 3.01);
  EXPECT_EQ(walked.hash(), run(kShower, 3.01).hash());
  const auto error_with = [&](const std::string& setting) {
    return input_error_of([&] { run(parse_scene(kShower, "scene.toml", {setting}), 0).restore(walked.snapshot()); });
  };
  EXPECT_EQ(error_with("mesh.mesh.color='#ff0000'"), "no error");
  EXPECT_THAT(error_with("mesh.mesh.scale=2"), HasSubstr("another scene"));
}

TEST_P(MeshColliders, ThatAreWronglyDescribedAreRefused) {
  const auto error_of = [](const std::string& keys) {
    return input_error_of([&] {
      start(
          R"(mesh = [{ name = "rock", primitive = "cube" }, { name = "bubble", primitive = "sphere", scale.keys = [[0, 1]] }]
               [[collider]]
               type = "mesh"
               )" +
          keys);
    });
  };
  EXPECT_THAT(error_of(""), HasSubstr("just one of mesh, file and primitive"));
  EXPECT_THAT(error_of("mesh = 'rock'\nprimitive = 'cube'"), HasSubstr("just one of"));
  EXPECT_THAT(error_of("mesh = 'rok'"), HasSubstr("did you mean \"rock\""));
  EXPECT_THAT(error_of("mesh = 'rock'\nposition = [1, 0, 0]"), HasSubstr("position: is the mesh's own"));
  EXPECT_THAT(error_of("mesh = 'bubble'"), HasSubstr("scale is animated"));
  EXPECT_THAT(error_of("file = 'missing.obj'"), HasSubstr("missing.obj"));
}

}  // namespace
}  // namespace spindrift::tests
