#include <fmt/format.h>

#include <numbers>

#include "kernels/looks/records.h"
#include "tests/support.h"

namespace spindrift::tests {
namespace {

using testing::HasSubstr;

TEST(Primitives, EachSolidIsClosedFacesOutwardsAndHasItsVolume) {
  constexpr double kPi = std::numbers::pi;
  for (const auto& [primitive, volume] : {std::pair{Primitive::cube, 1.0},
                                          {Primitive::sphere, kPi / 6},
                                          {Primitive::cylinder, kPi / 4},
                                          {Primitive::cone, kPi / 12},
                                          {Primitive::torus, 2 * kPi * kPi * 0.375 / 64}}) {
    SCOPED_TRACE(kNames<Primitive>[static_cast<int>(primitive)]);
    const Geometry geometry = make_primitive(primitive, 51);
    double enclosed = 0;
    std::map<std::array<float, 6>, int> edges;
    for (const glm::uvec3 triangle : geometry.triangles) {
      const auto at = [&](int corner) { return geometry.vertices[triangle[corner % 3]].position; };
      const vec3 area = glm::cross(at(1) - at(0), at(2) - at(0));
      enclosed += glm::dot(at(0), area) / 6;
      ASSERT_GT(glm::dot(glm::normalize(area), geometry.vertices[triangle.x].normal), 0.98);
      for (int corner = 0; corner < 3; ++corner) {
        ++edges[std::bit_cast<std::array<float, 6>>(std::array{at(corner), at(corner + 1)})];
        --edges[std::bit_cast<std::array<float, 6>>(std::array{at(corner + 1), at(corner)})];
      }
    }
    EXPECT_NEAR(enclosed / volume, 1, 0.02);
    EXPECT_TRUE(std::ranges::all_of(edges, [](const auto& edge) { return edge.second == 0; }));
  }
}

TEST(MeshKeys, AMistakeNamesItsKey) {
  const auto error_of = [](const char* toml) { return input_error_of([&] { footprint_of(parse_scene(toml)); }); };
  EXPECT_THAT(error_of("[[mesh]]"), HasSubstr("mesh.mesh.file: set this, or a primitive"));
  EXPECT_THAT(error_of("[[mesh]]\nfile = 'gone.obj'"), HasSubstr("scene.toml:2: mesh.mesh.file: gone.obj"));
  EXPECT_THAT(error_of("mesh = [{ file = 'a.obj', primitive = 'cube' }]"), HasSubstr("only one of"));
  EXPECT_THAT(error_of("mesh = [{ primitive = 'cube' }, { primitive = 'cube' }]"), HasSubstr("another mesh"));
  EXPECT_THAT(error_of("mesh = [{ primitive = 'cube', scale = [1, nan, 1] }]"), HasSubstr("scale: must be a finite"));
  EXPECT_THAT(error_of("mesh = [{ primitive = 'cube', snow.wetness = 0.6 }]"), HasSubstr("snow.wetness: must be from"));
  EXPECT_THAT(error_of("mesh = [{ primitive = 'quad', flipbook.columns = 2 }]"), HasSubstr("set fps instead"));
  EXPECT_THAT(error_of("emitter = [{ mesh = 'cub' }]"), HasSubstr("did you mean \"cube\"?"));
  EXPECT_THAT(error_of("emitter = [{ mesh = 'cube', soft = 1 }]"), HasSubstr("soft: is for sprites"));
}

TEST(MeshKeys, OnlyADeformedMeshTakesMemory) {
  const Footprint rigid = footprint_of(parse_scene("mesh = [{ primitive = 'sphere' }]"));
  const Footprint snowed = footprint_of(parse_scene("mesh = [{ primitive = 'sphere', snow = {} }]"));
  const size_t vertex_bytes = make_primitive(Primitive::sphere).vertices.size() * 2 * sizeof(vec3);
  EXPECT_EQ(rigid.state_bytes + rigid.drawing_bytes, 0);
  EXPECT_GT(snowed.state_bytes, vertex_bytes);
  EXPECT_GE(snowed.drawing_bytes, vertex_bytes);
}

TEST(MeshKeys, AFlipbookRunsOnTheScenesTimeForAHundredDays) {
  const Scene scene = parse_scene("mesh = [{ primitive = 'quad', flipbook = { columns = 4, rows = 4, fps = 10 } }]");
  const MeshLook look = look_of(scene.meshes[0], 100 * 86400 + 1.55, 1);
  EXPECT_EQ(std::pair(look.frame, look.next_frame), std::pair(15, 0));
  EXPECT_NEAR(look.blend, 0.5, 1e-5);
}

class MeshEmitters : public OnEachDevice {
 protected:
  Scene burst_from(const std::string& obj, int count) const {
    scratch.write("shape.obj", obj);
    return parse_scene(
        fmt::format("[[emitter]]\nshape = {{ type = 'mesh', file = 'shape.obj' }}\nbursts = [{{ count = {} }}]", count),
        scratch / "scene.toml");
  }

  Scratch scratch;
};
ON_EACH_DEVICE(MeshEmitters);

TEST_P(MeshEmitters, BirthsAreEvenByArea) {
  const int count = sized(1'000'000, 60'000);
  const double tolerance = 2 / std::sqrt(count);
  const Scene scene = burst_from("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 3 0 1\nv 0 1 1\nf 1 2 3\nf 4 5 6\n", count);
  double on_small = 0;
  double near_its_corner = 0;
  for (const ParticleState& particle : run(scene, 0).read_particles()) {
    on_small += particle.position.z == 0 ? 1.0 / count : 0;
    near_its_corner += particle.position.z == 0 && particle.position.x + particle.position.y < 0.5 ? 1.0 / count : 0;
  }
  EXPECT_NEAR(on_small, 0.25, tolerance);
  EXPECT_NEAR(near_its_corner, 0.0625, tolerance);
}

TEST_P(MeshEmitters, AFileWithNoFacesServesAsPointsAndCannotBeDrawn) {
  std::map<float, int> counts;
  for (const auto& particle : run(burst_from("v 1 0 0\nv 2 0 0\nv 3 0 0\n", 9000), 0).read_particles()) {
    ++counts[particle.position.x];
  }
  EXPECT_EQ(counts.size(), 3);
  for (const float x : {1.0F, 2.0F, 3.0F}) EXPECT_NEAR(counts[x], 3000, 200);
  const Scene drawn = parse_scene("mesh = [{ file = 'shape.obj' }]", scratch / "scene.toml");
  EXPECT_THAT(input_error_of([&] { run(drawn, 0); }), HasSubstr("shape.obj has no faces"));
}

TEST_P(MeshEmitters, MeshParticlesHaveGroupsOfTheirOwnWithSpinAxes) {
  Simulation simulation = start(R"(emitter = [
    { name = "a", mesh = "cube", shape.type = "box", bursts = [{ count = 100 }] },
    { name = "b", mesh = "cube", blend = "opaque", axis = [0, 0, 2], bursts = [{ count = 7 }] },
    { name = "c", blend = "additive", bursts = [{ count = 3 }] }])");
  const FrameLayout& layout = simulation.frame_layout();
  simulation.advance_to(0.5, {simulation.own_frame_memory()});
  std::vector<uint32_t> words(layout.bytes / sizeof(uint32_t));
  simulation.download(simulation.own_frame_memory(), reinterpret_cast<std::byte*>(words.data()));
  const kernels::Batches batches{words.data(), layout.planes};
  const auto vector_at = [&](int64_t batch, int plane, int slot) {
    const kernels::Column* planes = batches.planes_of(batch) + plane;
    return glm::uintBitsToFloat(glm::uvec3(planes[0][slot], planes[1][slot], planes[2][slot]));
  };
  const int64_t sorted = layout.mesh_particles.at(0).records.first_batch;
  const int64_t opaque = layout.mesh_particles.at(1).records.first_batch;
  EXPECT_EQ(batches.count(layout.sprites.first_batch), 3);
  EXPECT_EQ(batches.count(opaque), 7);
  EXPECT_EQ(vector_at(opaque, kernels::kAxisPlane, 6), vec3(0, 0, 1));
  ASSERT_EQ(batches.count(sorted), 100);
  for (int slot = 1; slot < 100; ++slot) {
    EXPECT_LE(vector_at(sorted, 0, slot - 1).z, vector_at(sorted, 0, slot).z);
    EXPECT_NEAR(glm::length(vector_at(sorted, kernels::kAxisPlane, slot)), 1, 1e-5);
  }
}

}  // namespace
}  // namespace spindrift::tests
