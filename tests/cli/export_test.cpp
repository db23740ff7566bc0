// What the program exports is read back by other people's readers: Pixar's usd-core, plyfile and Assimp.

#include "spindrift/export.h"

#include <assimp/Importer.hpp>
#include <assimp/scene.h>

#include <cstring>

#include "tests/cli/program.h"

namespace spindrift::tests {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Nothing is alive before 0.15 s. The names are the same once they are made into identifiers.
constexpr std::string_view kParticles = R"(
[[emitter]]
name = "1 \"сноп\"\\\n"
start = 0.15
rate = 300
lifetime = [0.05, 0.3]
radial_speed = 2
size = [0.1, 0.2]
color = "#ff800140"
[[emitter]]
name = "1 'искр'/ "
bursts = [{ time = 0.25, count = 7 }]
lifetime = inf
velocity = [1, 2, 3]
)";

constexpr std::string_view kMeshes = R"(
[[mesh]]
name = "falling"
primitive = "sphere"
segments = 8
black_hole = { position = [0, 3, 0] }
[[mesh]]
name = "mirrored"
primitive = "cube"
scale = [-1, 2, 3]
)";

class Export : public Program {
 protected:
  /// Runs the program on a scene, and gives a simulation of it for the expected values.
  Simulation simulate(std::string_view scene, const std::string& arguments) {
    files.write("scene.toml", scene);
    EXPECT_EQ(shell("spindrift simulate scene.toml " + arguments), 0) << err();
    return Simulation(parse_scene(scene));
  }

  const aiMesh& read_with_assimp(const std::string& name) {
    const aiScene* scene = importer_.ReadFile(files / name, 0);
    if (scene == nullptr) throw std::runtime_error(importer_.GetErrorString());
    return *scene->mMeshes[0];
  }

 private:
  Assimp::Importer importer_;
};

class ExportToPython : public Export {
 protected:
  void SetUp() override {
    if (shell(fmt::format("'{}' -c 'import pxr, plyfile'", python_)) != 0) {
      GTEST_SKIP() << "needs scripts/python-packages usd-core plyfile";
    }
  }

  json read_back(const std::string& name) {
    EXPECT_EQ(shell(fmt::format("'{}' '{}/cli/read_back.py' {}", python_, SPINDRIFT_TESTS_FOLDER, name)), 0);
    EXPECT_EQ(err(), "");
    return json::parse(out());
  }

 private:
  std::string python_ = std::filesystem::canonical("/proc/self/exe").parent_path() / "python/bin/python";
};

vec3 vector_at(const json& numbers, size_t index) {
  return {numbers.at(3 * index), numbers.at(3 * index + 1), numbers.at(3 * index + 2)};
}
vec3 to_vector(const aiVector3D& vector) { return {vector.x, vector.y, vector.z}; }

void expect_points(const json& stage, size_t frame, Simulation& simulation) {
  std::vector<size_t> counts(stage["prims"].size());
  for (const ParticleState& particle : simulation.read_particles()) {
    const json& points = stage["prims"].at(particle.emitter)["frames"].at(frame);
    const size_t index = counts[particle.emitter]++;
    ASSERT_EQ(points["ids"].at(index), particle.id);
    ASSERT_EQ(vector_at(points["points"], index), particle.position);
    ASSERT_EQ(vector_at(points["velocities"], index), particle.velocity);
    ASSERT_EQ(vector_at(points["primvars:displayColor"], index), vec3(particle.color));
    ASSERT_EQ(points["widths"].at(index), particle.size);
    ASSERT_LT(vector_at(points["extent"], 0).x, particle.position.x);
    ASSERT_GT(vector_at(points["extent"], 1).x, particle.position.x);
  }
  for (size_t emitter = 0; emitter < counts.size(); ++emitter) {
    EXPECT_EQ(stage["prims"][emitter]["frames"][frame]["ids"].size(), counts[emitter]);
    EXPECT_EQ(stage["prims"][emitter]["frames"][frame]["points"].size(), 3 * counts[emitter]);
  }
}

TEST_F(ExportToPython, UsdHoldsEveryFrameOfEachEmitterWithEmptyOnesAndNamesAsText) {
  Simulation simulation = simulate(kParticles, "--frames 1:5 --fps 10 --particles all.usda");
  EXPECT_THAT(files.names(), ElementsAre("all.usda", "scene.toml"));
  const json stage = read_back("all.usda");
  EXPECT_EQ(json::array({stage["up"], stage["metres"], stage["fps"], stage["first"]}), json::array({"Y", 1, 10, 1}));
  ASSERT_EQ(stage["prims"].size(), 2);
  for (size_t emitter = 0; emitter < 2; ++emitter) {
    EXPECT_EQ(stage["prims"][emitter]["type"], "Points");
    EXPECT_EQ(stage["prims"][emitter]["name"], simulation.scene().emitters[emitter].name);
  }
  for (int frame = 1; frame <= 5; ++frame) {
    simulation.advance_to(frame / 10.0);
    EXPECT_EQ(simulation.census().total.alive == 0, frame == 1);
    expect_points(stage, frame - 1, simulation);
  }
}

TEST_F(ExportToPython, UsdOfOneTimeIsAStillAndANumberedFileKeepsItsFrame) {
  // More particles than are read in one piece.
  Simulation simulation = simulate("emitter = [{ rate = 140000, radial_speed = 1 }]", "--time 0.5 --particles a.usda");
  simulation.advance_to(0.5);
  expect_points(read_back("a.usda"), 0, simulation);

  simulation = simulate(kParticles, "--frames 8:9 --particles 'f##.usda'");
  simulation.advance_to(0.3);
  const json stage = read_back("f09.usda");
  EXPECT_EQ(stage["first"], 9);
  EXPECT_EQ(stage["prims"][0]["samples"]["points"], 1);
  expect_points(stage, 0, simulation);
}

TEST_F(ExportToPython, UsdMeshesFollowTheirVerticesAndWriteWhatIsSteadyOnce) {
  Simulation simulation = simulate(kMeshes, "--frames 0:2 --fps 2 --meshes m.usda");
  const json prims = read_back("m.usda")["prims"];
  EXPECT_EQ(prims[0]["samples"]["points"], 3);
  EXPECT_EQ(prims[0]["samples"]["faceVertexIndices"], 0);
  EXPECT_EQ(prims[1]["samples"]["points"], 0);
  for (int frame = 0; frame <= 2; ++frame) {
    simulation.advance_to(frame / 2.0);
    for (size_t mesh = 0; mesh < 2; ++mesh) {
      const std::vector<Vertex> vertices = simulation.read_mesh(mesh);
      const json& points = prims[mesh]["frames"][frame]["points"];
      ASSERT_EQ(points.size(), 3 * vertices.size());
      for (size_t index = 0; index < vertices.size(); ++index)
        ASSERT_EQ(vector_at(points, index), vertices[index].position);
    }
  }
  const json& cube = prims[1]["frames"][0];
  ASSERT_EQ(cube["faceVertexCounts"], json(std::vector(12, 3)));
  float volume = 0;
  for (size_t face = 0; face < 12; ++face) {
    const auto corner = [&](int place) {
      return vector_at(cube["points"], cube["faceVertexIndices"][3 * face + place]);
    };
    volume += glm::dot(corner(0), glm::cross(corner(1), corner(2))) / 6;
  }
  EXPECT_FLOAT_EQ(volume, 6) << "the faces of a mirrored mesh still look outwards";
}

TEST_F(ExportToPython, PlyKeepsIdsPast32BitsAndMayBeEmpty) {
  Simulation simulation = simulate("emitter = [{ rate = 1e6, lifetime = 1e-4, radial_speed = 9, color = '#ff800140' }]",
                                   "--time 10000 --particles late.ply");
  simulation.advance_to(10000);
  const std::vector<ParticleState> particles = simulation.read_particles();
  const json rows = read_back("late.ply");
  ASSERT_EQ(rows["id"].size(), particles.size());
  ASSERT_GT(particles.at(0).id, uint64_t{1} << 32);
  for (size_t index = 0; index < particles.size(); ++index) {
    ASSERT_EQ(rows["id"][index], particles[index].id);
    ASSERT_EQ(vec3(rows["vx"][index], rows["vy"][index], rows["vz"][index]), particles[index].velocity);
    ASSERT_EQ(rows["age"][index], particles[index].age);
  }
  EXPECT_EQ(json::array({rows["red"][0], rows["green"][0], rows["blue"][0], rows["alpha"][0]}),
            json::array({255, 128, 1, 64}));

  simulate(kParticles, "--time 0 --particles empty.ply");
  EXPECT_THAT(read_back("empty.ply")["x"], IsEmpty());
}

TEST_F(Export, AssimpReadsAParticlePlyThatWouldStartWithALineFeed) {
  const float x = std::bit_cast<float>(0x3f80000a);
  Simulation simulation =
      simulate(fmt::format("emitter = [{{ rate = 140000, position = [{}, 0, 0], velocity = [0, 1, 2] }}]", x),
               "--time 0.5 --particles p.PLY");
  simulation.advance_to(0.5);
  const std::vector<ParticleState> particles = simulation.read_particles();
  const aiMesh& cloud = read_with_assimp("p.PLY");
  ASSERT_EQ(cloud.mNumVertices, particles.size());
  for (size_t index = 0; index < particles.size(); ++index) {
    ASSERT_EQ(to_vector(cloud.mVertices[index]), particles[index].position);
  }
}

TEST_F(Export, AssimpReadsDeformedMeshesFromPly) {
  Simulation simulation = simulate(kMeshes, "--time 0.2 --meshes m.ply");
  simulation.advance_to(0.2);
  const aiMesh& mesh = read_with_assimp("m.ply");
  std::vector<Vertex> vertices = simulation.read_mesh(0);
  std::ranges::copy(simulation.read_mesh(1), std::back_inserter(vertices));
  ASSERT_EQ(mesh.mNumVertices, vertices.size());
  for (size_t index = 0; index < vertices.size(); ++index) {
    ASSERT_EQ(to_vector(mesh.mVertices[index]), vertices[index].position);
    ASSERT_EQ(to_vector(mesh.mNormals[index]), vertices[index].normal);
    ASSERT_EQ(vec2(to_vector(mesh.mTextureCoords[0][index])), vertices[index].uv);
  }
  ASSERT_EQ(mesh.mNumFaces, simulation.scene().meshes[0].source.geometry->triangles.size() + 12);
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces).last(12)) {
    const auto corner = [&](int place) { return vertices.at(face.mIndices[place]); };
    const vec3 facing = glm::cross(corner(1).position - corner(0).position, corner(2).position - corner(0).position);
    EXPECT_GT(glm::dot(facing, corner(0).normal), 0);
  }
}

TEST_F(Export, PcacheIsLeftHandedWithTheFieldsThatItsHeaderNames) {
  Simulation simulation = simulate(kParticles, "--frames 0:1 --fps 2 --particles 'p#.pcache'");
  EXPECT_THAT(files.read("p0.pcache"), testing::AllOf(HasSubstr("\nelements 0\n"), testing::EndsWith("end_header\n")));
  simulation.advance_to(0.5);
  const std::vector<ParticleState> particles = simulation.read_particles();
  std::istringstream file(files.read("p1.pcache"));
  ASSERT_THAT(file.str(), testing::StartsWith("pcache\nformat binary 1.0\n"));
  ASSERT_THAT(file.str(), HasSubstr(fmt::format("\nelements {}\n", particles.size())));
  std::vector<std::string> fields;
  for (std::string line; std::getline(file, line) && line != "end_header";) {
    if (line.starts_with("property ")) fields.push_back(line.substr(std::strlen("property ")));
  }
  ASSERT_THAT(fields, testing::Each(testing::StartsWith("float ")));
  for (const ParticleState& particle : particles) {
    std::map<std::string, float> row;
    for (const std::string& field : fields) file.read(reinterpret_cast<char*>(&row[field]), sizeof(float));
    ASSERT_EQ(vec3(row.at("float position.x"), row.at("float position.y"), -row.at("float position.z")),
              particle.position);
    ASSERT_EQ(-row.at("float velocity.z"), particle.velocity.z);
    ASSERT_EQ(row.at("float color.g"), particle.color.g);
    ASSERT_EQ(row.at("float lifetime"), particle.lifetime);
    ASSERT_EQ(row.at("float id"), particle.id);
    ASSERT_EQ(row.at("float emitter"), particle.emitter);
  }
  EXPECT_EQ(file.peek(), EOF);
}

TEST_F(Export, BetweenStepsASubEmitterMayBeListedBeforeItsParent) {
  const std::string parent = "[[emitter]]\nname = 'p'\nrate = 30000\nlifetime = [0.05, 0.1]\nradial_speed = 1\n";
  const std::string child = "[[emitter]]\nname = 'c'\nparent = { emitter = 'p' }\nlifetime = 0.1\n";
  Simulation simulation = simulate(child + parent, "--time 1.01 --particles a.csv");
  simulate(parent + child, "--time 1.01 --particles b.csv");
  EXPECT_EQ(shell("cmp <(sort a.csv) <(sort b.csv) && grep -c ^c a.csv"), 0);
  simulation.advance_to(1.01);
  EXPECT_EQ(std::stoi(out()), simulation.census().emitters[0].alive);
}

TEST_F(Export, AFailedWriteLeavesTheOldFileWholeInEveryFormat) {
  for (const std::string name : {"p.ply", "p.pcache", "p.usda"}) {
    files.write(name, "precious");
    EXPECT_EQ(shell("ulimit -f 8; spindrift simulate fountain --time 1 --count 5k --particles " + name), 1);
    EXPECT_THAT(err(), HasSubstr(name + ": cannot be written: File too large"));
    EXPECT_EQ(files.read(name), "precious");
  }
  EXPECT_EQ(files.names().size(), 3);
}

TEST_F(Export, AnAnimationRefusesFramesOutOfOrderAndLeavesNothingUnlessFinished) {
  Simulation simulation(parse_scene(kParticles));
  {
    UsdAnimation animation(files / "a.usda", Subject::particles, 24);
    animation.add_frame(simulation, 3);
    EXPECT_THAT(input_error_of([&] { animation.add_frame(simulation, 3); }), HasSubstr("must rise"));
  }
  EXPECT_THAT(files.names(), IsEmpty());
}

}  // namespace
}  // namespace spindrift::tests
