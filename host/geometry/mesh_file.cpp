// Reads mesh files. Assimp only parses and triangulates: its own steps for transforms, welding and normals
// lose the winding of mirrored nodes, and can take time that grows faster than the mesh.

#include <assimp/DefaultIOSystem.h>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <fmt/format.h>
#include <glm/gtc/type_ptr.hpp>

#include "host/geometry/mesh_materials.h"
#include "host/geometry/mesh_repair.h"
#include "host/geometry/topology.h"
#include "host/scene/input_file.h"
#include "spindrift/color.h"
#include "spindrift/error.h"

namespace spindrift {
namespace {

/// Serves Assimp repaired bytes in place of one file. Other files, such as its materials, still come from disk.
class RepairedFiles : public Assimp::DefaultIOSystem {
 public:
  RepairedFiles(std::filesystem::path file, std::string bytes) : file_(std::move(file)), bytes_(std::move(bytes)) {}

  Assimp::IOStream* Open(const char* name, const char* mode) override {
    if (file_ != name) return DefaultIOSystem::Open(name, mode);
    return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(bytes_.data()), bytes_.size());
  }

 private:
  std::filesystem::path file_;
  std::string bytes_;
};

/// Where a file has no normals, faces that meet within 50 degrees are smoothed. glTF asks for flat ones.
constexpr float kCreaseCosine = 0.643F;
constexpr float kFlatCosine = 0.99999F;

struct Instance {
  unsigned mesh;
  glm::dmat4 transform;
};

template <class Vector>
bool is_within(Vector value, float limit) {
  return glm::all(glm::lessThanEqual(glm::abs(value), Vector(limit)));
}

/// An FBX file says which of its axes are right, up and front.
glm::dmat4 to_y_up(const aiScene& scene) {
  glm::dmat4 axes(0);
  axes[3][3] = 1;
  int row = 0;
  for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    int32_t axis = -1;
    int32_t sign = 1;
    if (scene.mMetaData != nullptr && scene.mMetaData->Get(name, axis)) scene.mMetaData->Get(name + "Sign", sign);
    if (axis >= 0 && axis < 3) axes[axis][row++] = sign < 0 ? -1 : 1;
  }
  return glm::determinant(axes) != 0 ? axes : glm::dmat4(1);
}

std::vector<Instance> instances_in(const aiScene& scene) {
  std::vector<Instance> instances;
  std::vector<std::pair<const aiNode*, glm::dmat4>> pending{{scene.mRootNode, to_y_up(scene)}};
  while (!pending.empty()) {
    const auto [node, above] = pending.back();
    pending.pop_back();
    const glm::dmat4 transform = above * glm::dmat4(glm::transpose(glm::make_mat4(&node->mTransformation.a1)));
    for (const unsigned mesh : std::span(node->mMeshes, node->mNumMeshes)) instances.push_back({mesh, transform});
    for (unsigned child = node->mNumChildren; child-- > 0;) pending.emplace_back(node->mChildren[child], transform);
  }
  return instances;
}

class MeshFile {
 public:
  MeshFile(const std::filesystem::path& file, std::string bytes)
      : file_(file), format_(validate_mesh_file(file, bytes)) {
    if (auto repaired = repaired_mesh(file, format_, std::move(bytes)))
      importer_.SetIOHandler(new RepairedFiles(file, std::move(*repaired)));  // the importer takes ownership
  }

  Geometry read() {
    const aiScene& scene = parse();
    const std::vector<Instance> instances = instances_in(scene);
    size_t faces = 0;
    for (const Instance& instance : instances) faces += scene.mMeshes[instance.mesh]->mNumFaces;
    require(faces <= Geometry::kMaxTriangles,
            fmt::format("{} faces are past the limit of {}", faces, Geometry::kMaxTriangles));

    Geometry whole;
    MaterialReader materials(scene, file_, format_, whole.notices);
    std::map<unsigned, Geometry> pieces;
    for (const Instance& instance : instances) {
      const aiMesh& mesh = *scene.mMeshes[instance.mesh];
      const aiMaterial& material = *scene.mMaterials[mesh.mMaterialIndex];
      const auto [piece, is_new] = pieces.try_emplace(instance.mesh);
      if (is_new) piece->second = read_piece(mesh, UvMapping(material));
      if (piece->second.triangles.empty()) continue;
      whole.parts.push_back({whole.triangles.size(), piece->second.triangles.size(), materials.read(material)});
      append(whole, piece->second, instance.transform);
    }
    if (!whole.triangles.empty()) return whole;

    for (const Instance& instance : instances) {
      const bool has_lines = (scene.mMeshes[instance.mesh]->mPrimitiveTypes & aiPrimitiveType_LINE) != 0;
      if (!has_lines) append(whole, pieces[instance.mesh], instance.transform);
    }
    require(!whole.vertices.empty(), "the file has no faces or points; export a surface");
    return whole;
  }

 private:
  void require(bool holds, std::string_view otherwise) const {
    if (!holds) throw InputError(fmt::format("{}: {}", file_.string(), otherwise));
  }

  const aiScene& accepted(const aiScene* scene) const {
    require(scene != nullptr && scene->mRootNode != nullptr,
            fmt::format("cannot be read as a mesh: {:.300}", importer_.GetErrorString()));
    return *scene;
  }

  const aiScene& parse() {
    importer_.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const aiScene& scene = accepted(importer_.ReadFile(file_.string(), 0));
    // Assimp's own validation refuses point clouds, and its triangulation trusts the indices.
    bool has_faces = false;
    for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
      require(mesh->mMaterialIndex < scene.mNumMaterials, "a mesh has a material that the file does not");
      for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
        const auto exists = [&](unsigned index) { return index < mesh->mNumVertices; };
        require(face.mNumIndices > 0 && std::all_of(face.mIndices, face.mIndices + face.mNumIndices, exists),
                "a face has a vertex that the file does not; export it again");
        has_faces = true;
      }
    }
    return has_faces ? accepted(importer_.ApplyPostProcessing(aiProcess_Triangulate | aiProcess_GlobalScale)) : scene;
  }

  Geometry read_piece(const aiMesh& mesh, const UvMapping& mapping) const {
    Geometry piece;
    piece.vertices.resize(mesh.mNumVertices);
    const aiVector3D* uvs = mesh.mTextureCoords[mesh.HasTextureCoords(mapping.set) ? mapping.set : 0];
    for (size_t index = 0; index < piece.vertices.size(); ++index) {
      Vertex& vertex = piece.vertices[index];
      vertex.position = glm::make_vec3(&mesh.mVertices[index].x);
      require(is_within(vertex.position, Limits::kLargest), "a vertex is not a finite number; repair the mesh");
      if (mesh.HasNormals()) vertex.normal = glm::make_vec3(&mesh.mNormals[index].x);
      if (!is_within(vertex.normal, Geometry::kMaxCoordinate)) vertex.normal = vec3(0);
      if (uvs != nullptr) vertex.uv = mapping.apply({uvs[index].x, uvs[index].y});
      if (!is_within(vertex.uv, Geometry::kMaxCoordinate)) vertex.uv = vec2(0);
    }
    if (mesh.HasVertexColors(0)) read_colors({mesh.mColors[0], mesh.mNumVertices}, piece.vertices);
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      if (face.mNumIndices == 3) piece.triangles.push_back(glm::make_vec3(face.mIndices));
    }
    if (piece.triangles.empty()) return piece;
    weld(piece);  // first, since Assimp gives most formats a vertex for each corner
    const size_t welded = piece.vertices.size();
    add_missing_normals(piece, format_ == MeshFormat::gltf ? kFlatCosine : kCreaseCosine);
    if (piece.vertices.size() > welded) weld(piece);  // creases split some
    return piece;
  }

  void read_colors(std::span<const aiColor4D> colors, std::vector<Vertex>& vertices) const {
    // Assimp leaves alpha at 0 where glTF has only three channels.
    const bool has_alpha = std::ranges::any_of(colors, [](const aiColor4D& color) { return color.a > 0; });
    for (size_t index = 0; index < colors.size(); ++index) {
      using kernels::saturate;
      const aiColor4D& stored = colors[index];
      const Color color{saturate(stored.r), saturate(stored.g), saturate(stored.b), has_alpha ? saturate(stored.a) : 1};
      vertices[index].color = format_ == MeshFormat::gltf ? glm::make_vec4(&color.r) : to_linear(color);
    }
  }

  void append(Geometry& whole, const Geometry& piece, const glm::dmat4& transform) const {
    const glm::dmat3 axes(transform);
    const bool mirrors = glm::determinant(axes) < 0;
    const glm::dmat3 cofactors(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    const auto first = static_cast<uint32_t>(whole.vertices.size());
    for (Vertex vertex : piece.vertices) {
      vertex.position = transform * glm::dvec4(vertex.position, 1);
      require(is_within(vertex.position, Geometry::kMaxCoordinate), "a vertex is past the limit of 1e9; scale it down");
      const glm::dvec3 normal = cofactors * glm::dvec3(mirrors ? -vertex.normal : vertex.normal);
      if (normal != glm::dvec3(0)) vertex.normal = glm::normalize(normal);
      whole.vertices.push_back(vertex);
    }
    for (const glm::uvec3 triangle : piece.triangles) {
      whole.triangles.push_back(first + (mirrors ? glm::uvec3(triangle.x, triangle.z, triangle.y) : triangle));
    }
  }

  std::filesystem::path file_;
  MeshFormat format_;
  Assimp::Importer importer_;
};

}  // namespace

Geometry load_geometry(const std::filesystem::path& file) {
  constexpr size_t kMaxMeshBytes = size_t{2} << 30;
  MeshFile mesh(file, read_file(file, kMaxMeshBytes));
  return mesh.read();
}

}  // namespace spindrift
