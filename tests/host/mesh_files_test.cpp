#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <fstream>
#include <sstream>

#include "spindrift/export.h"
#include "spindrift/surfaces.h"
#include "tests/support.h"

namespace spindrift::tests {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kTriangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

std::vector<std::map<std::string, std::string>> manifest_rows() {
  std::ifstream file(samples() / "MANIFEST.tsv");
  std::vector<std::string> columns;
  std::vector<std::map<std::string, std::string>> rows;
  for (std::string line; std::getline(file, line);) {
    std::istringstream cells(line);
    if (!columns.empty()) rows.emplace_back();
    size_t column = 0;
    for (std::string cell; std::getline(cells, cell, '\t');) {
      (rows.empty() ? columns.emplace_back() : rows.back()[columns.at(column++)]) = cell;
    }
  }
  return rows;
}

vec3 vector_in(const std::string& text) {
  vec3 value;
  std::istringstream(text) >> value.x >> value.y >> value.z;
  return value;
}

class SampleFiles : public OnEachDevice {};
ON_EACH_DEVICE(SampleFiles);

TEST_P(SampleFiles, EveryMeshHasTheFactsOfItsManifestAndTakesBothEffects) {
  if (samples().empty()) GTEST_SKIP() << "SPINDRIFT_SAMPLES is not set";
  int meshes = 0;
  for (auto& row : manifest_rows()) {
    if (row["kind"] != "mesh") continue;
    SCOPED_TRACE(row["file"]);
    ++meshes;
    const auto geometry = std::make_shared<Geometry>(load_geometry(samples() / row["file"]));
    Scene scene = parse_scene("mesh = [{ primitive = 'quad', snow = {}, black_hole = {} }]");
    scene.meshes[0].source.geometry = geometry;
    EXPECT_EQ(geometry->triangles.size(), std::stoul(row["triangles"]));
    EXPECT_THAT(geometry->notices, ElementsAre());
    const Bounds bounds = bounds_of(scene.meshes[0]);
    const float tolerance = 1e-5F * glm::distance(bounds.min, bounds.max);
    EXPECT_LT(glm::distance(bounds.min, vector_in(row["bbox_min"])), tolerance);
    EXPECT_LT(glm::distance(bounds.max, vector_in(row["bbox_max"])), tolerance);
    const auto has = [&](auto image) {
      return std::ranges::any_of(geometry->parts, [&](const MeshPart& part) {
        const auto& encoded = part.material.*image;
        return encoded && decode_image(encoded->bytes, encoded->name).width > 0;
      });
    };
    EXPECT_EQ(has(&PartMaterial::image), row["features"].find("textures") != std::string::npos ||
                                             row["notes"].find("map_Kd") != std::string::npos);
    EXPECT_EQ(has(&PartMaterial::normal_map), row["features"].find("normal map") != std::string::npos);
    if (geometry->triangles.empty()) continue;
    const auto is_unit = [](const Vertex& vertex) { return std::abs(glm::length(vertex.normal) - 1) < 1e-3F; };
    EXPECT_TRUE(std::ranges::all_of(run(scene, 0).read_mesh(0), is_unit));
  }
  EXPECT_GT(meshes, 0);
}

TEST(SampleImages, EachHasTheSizeInItsManifest) {
  if (samples().empty()) GTEST_SKIP() << "SPINDRIFT_SAMPLES is not set";
  int images = 0;
  for (auto& row : manifest_rows()) {
    if (row["width"].empty()) continue;
    ++images;
    const Image image = load_image(samples() / row["file"]);
    EXPECT_EQ(std::pair(image.width, image.height), std::pair(std::stoi(row["width"]), std::stoi(row["height"])));
  }
  EXPECT_GT(images, 0);
}

class MeshFiles : public testing::Test {
 protected:
  std::string error_of(const std::string& name, std::string_view bytes) const {
    return input_error_of([&] { load_geometry(scratch.write(name, bytes)); });
  }

  /// One triangle, whose first accessor is its positions and whose second is their x and y.
  json triangle_gltf() const {
    const std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, 1, 0};
    scratch.write("corners.bin", {reinterpret_cast<const char*>(corners.data()), sizeof(corners)});
    return json::parse(R"({
      "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "buffers": [{"uri": "corners.bin", "byteLength": 36}],
      "bufferViews": [{"buffer": 0, "byteLength": 36, "byteStride": 12}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                    {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2"}]})");
  }
  Geometry load(const json& document) const { return load_geometry(scratch.write("a.gltf", document.dump())); }

  Scratch scratch;
};

TEST_F(MeshFiles, ABadFileIsRefusedByName) {
  EXPECT_THAT(error_of("a.obj", "v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
              HasSubstr("a.obj: a vertex is not a finite"));
  EXPECT_THAT(error_of("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2 3\n"), HasSubstr("a.obj: the file has no faces"));
  EXPECT_THAT(error_of("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n"), HasSubstr("a.obj: cannot be read"));
  EXPECT_THAT(error_of("a.stl", ""), HasSubstr("a.stl: the file is empty"));
  EXPECT_THAT(error_of("a.stl", "solid a\nfacet normal 0 0 1\n"), HasSubstr("a.stl: the file is cut off"));
  EXPECT_THAT(error_of("a.glb", kTriangle), HasSubstr("a.glb: this is not valid glTF"));
  EXPECT_THAT(error_of("a.blend", kTriangle), HasSubstr("must end in .obj"));
  const std::string ply =
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
      "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n";
  EXPECT_THAT(error_of("a.ply", ply), HasSubstr("a.ply: the file holds less than its header says"));
  EXPECT_THAT(error_of("a.ply", ply + "3 0 1 7\n"), HasSubstr("a.ply: a face has a vertex that the file does not"));
  EXPECT_EQ(error_of("a.PLY", ply + "3 0 1 2"), "no error");
}

TEST_F(MeshFiles, TextAsPeopleWriteItGivesTheSameTriangle) {
  const auto first_corner = [&](const std::string& name, const std::string& bytes) {
    const Geometry geometry = load_geometry(scratch.write(name, bytes));
    return geometry.vertices[geometry.triangles.at(0).x].position;
  };
  // With a vertex to spare, one that is skipped would go unnoticed.
  for (const std::string vertex : {"v .5 -2 3", " \tv\t0.5  -2 3 \r", "V +5E-1 -2. 3 # note", "v 0,5 -2 3",
                                   "v 0.5 \\\n-2 3", "v 0.5 -2 3 1 0 0 1", "\xEF\xBB\xBFv 1 -4 6 2"}) {
    EXPECT_EQ(first_corner("a.obj", vertex + "\nv 0 0 0\nv 0 2 0\nv 9 9 9\n  f 1 2 3"), vec3(0.5, -2, 3)) << vertex;
  }
  EXPECT_EQ(first_corner("a.stl",
                         "SOLID A\nFACET NORMAL 0 0 1\nOUTER LOOP\nVERTEX 5E-1 -2 3\nVERTEX 0 0 0\nVERTEX 0 2 "
                         "0\nENDLOOP\nENDFACET\nENDSOLID A\n"),
            vec3(0.5, -2, 3));
}

TEST_F(MeshFiles, AVertexThatCannotBeMadeOutIsRefusedByItsLine) {
  EXPECT_THAT(error_of("a.obj", "v 0 0 0\r\nv 1 2\r\n"), HasSubstr("a.obj:2: a vertex is x, y and z"));
  EXPECT_THAT(error_of("a.obj", "v 1,500.5 0 0\n"), HasSubstr("a.obj:1: \"1,500.5\" is not a number"));
  EXPECT_THAT(error_of("a.ply",
                       "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float "
                       "z\nend_header\n0 0 0\n1 2\n"),
              HasSubstr("line 9 has 2 values, and the header asks for 3"));
}

TEST_F(MeshFiles, AMissingTextureLeavesANoticeAndThePlainColour) {
  scratch.write("a.mtl", "newmtl red\nKd 1 0 0\nmap_Kd .\\gone.png\n");
  const Geometry geometry =
      load_geometry(scratch.write("a.obj", fmt::format("mtllib a.mtl\nusemtl red\n{}", kTriangle)));
  EXPECT_THAT(geometry.notices, ElementsAre(AllOf(HasSubstr("a.obj"), HasSubstr("gone.png"))));
  EXPECT_EQ(geometry.parts.at(0).material.color, glm::vec4(1, 0, 0, 1));
}

TEST_F(MeshFiles, ABumpMapServesOnlyIfItHoldsNormals) {
  scratch.write("a.mtl", "newmtl rough\nmap_Bump bumps.png\n");
  scratch.write("a.obj", fmt::format("mtllib a.mtl\nusemtl rough\n{}", kTriangle));
  const auto notices_with_blue = [&](uint8_t blue) {
    save_png({1, 1, {{128, 128, blue, 255}}}, scratch / "bumps.png");
    Scene scene = parse_scene("mesh = [{ file = 'a.obj' }]", scratch / "scene.toml");
    std::vector<std::string> notices = load_meshes(scene);
    check_surfaces(scene, [&](const std::string& text) { notices.push_back(text); });
    return notices;
  };
  EXPECT_THAT(notices_with_blue(255), ElementsAre());
  EXPECT_THAT(notices_with_blue(128), ElementsAre(HasSubstr("bumps.png: it holds heights")));
}

TEST_F(MeshFiles, AMirroredNodeStillFacesOutwards) {
  json document = triangle_gltf();
  document["nodes"][0]["scale"] = {-1, 1, 1};
  const Geometry geometry = load(document);
  const auto corner = [&](int index) { return geometry.vertices[geometry.triangles.at(0)[index]].position; };
  EXPECT_EQ(glm::cross(corner(1) - corner(0), corner(2) - corner(0)), vec3(0, 0, 1));
  EXPECT_EQ(geometry.vertices[0].normal, vec3(0, 0, 1));
}

TEST_F(MeshFiles, GltfColoursWithThreeChannelsAreOpaque) {
  json document = triangle_gltf();
  document["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = 0;
  EXPECT_EQ(load(document).vertices.at(1).color, glm::vec4(1, 0, 0, 1));
}

TEST_F(MeshFiles, AGltfTextureTransformMovesTheUvs) {
  json document = triangle_gltf();
  document["meshes"][0]["primitives"][0] = {{"attributes", {{"POSITION", 0}, {"TEXCOORD_0", 1}}}, {"material", 0}};
  document.update(json::parse(R"({
    "extensionsUsed": ["KHR_texture_transform"], "images": [{"uri": "a%20b.png"}], "textures": [{"source": 0}],
    "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions":
      {"KHR_texture_transform": {"offset": [0.25, 0.5], "rotation": 0.5, "scale": [2, 3]}}}}}]})"));
  scratch.write("a b.png", "found");
  const Geometry geometry = load(document);
  EXPECT_THAT(geometry.notices, ElementsAre());
  for (const Vertex& vertex : geometry.vertices) {
    const vec2 scaled = vec2(vertex.position) * vec2(2, 3);
    EXPECT_NEAR(vertex.uv.x, 0.25 + std::cos(0.5) * scaled.x + std::sin(0.5) * scaled.y, 1e-5);
    EXPECT_NEAR(1 - vertex.uv.y, 0.5 - std::sin(0.5) * scaled.x + std::cos(0.5) * scaled.y, 1e-5);
  }
}

TEST_F(MeshFiles, GltfThatAssimpWouldMisreadIsRefused) {
  json document = triangle_gltf();
  document["extensionsRequired"] = {"EXT_meshopt_compression"};
  EXPECT_THAT(error_of("a.gltf", document.dump()), HasSubstr("a.gltf: it needs EXT_meshopt_compression"));
  document = triangle_gltf();
  document["accessors"][0]["componentType"] = 5123;
  EXPECT_THAT(error_of("a.gltf", document.dump()), HasSubstr("a.gltf: POSITION is stored as integers"));
}

TEST_F(MeshFiles, AnExportRoundTripsAndKeepsNamesOnOneLine) {
  Simulation simulation(parse_scene(R"(mesh = [
    { name = "a\nv 9 9 9", primitive = "torus", scale = -1.1, snow = {} },
    { name = "b", primitive = "quad", position = [0.1, 5, 0] }])"));
  save_meshes(simulation, scratch / "out.obj");
  std::vector<vec3> written;
  std::istringstream lines(scratch.read("out.obj"));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("v ")) written.push_back(vector_in(line.substr(2)));
  }
  std::vector<vec3> expected;
  for (const size_t mesh : {0, 1}) {
    for (const Vertex& vertex : simulation.read_mesh(mesh)) expected.push_back(vertex.position);
  }
  EXPECT_EQ(written, expected);
  EXPECT_EQ(load_geometry(scratch / "out.obj").triangles.size(), 2 * 48 * 24 + 2);
}

}  // namespace
}  // namespace spindrift::tests
