// Triangles and their materials, from a file or a built-in primitive.
#pragma once

#include <glm/vec4.hpp>

#include <cstdint>
#include <memory>
#include <span>

#include "spindrift/values.h"

namespace spindrift {

struct Vertex {
  vec3 position{0};
  vec3 normal{0};
  vec2 uv{0};          // from the bottom left
  glm::vec4 color{1};  // linear, with straight alpha
};

/// An image that a mesh file holds or names, not yet decoded.
struct EncodedImage {
  std::string name;
  std::string bytes;
};

enum class Wrap : uint8_t { repeat, clamp, mirror };

/// A material as the mesh's file gives it.
struct PartMaterial {
  glm::vec4 color{1};  // linear, with straight alpha
  std::shared_ptr<const EncodedImage> image;
  std::shared_ptr<const EncodedImage> normal_map;
  std::array<Wrap, 2> wrap{};
  bool lit = true;
  bool two_sided = true;
  bool ignores_alpha = false;
  std::optional<float> alpha_cutoff;  // alpha is all or nothing, either side of this
};

/// A run of triangles with one material.
struct MeshPart {
  size_t first_triangle = 0;
  size_t triangles = 0;
  PartMaterial material;
};

/// With no triangles, the vertices are a cloud of points. Otherwise every vertex is in some triangle.
struct Geometry {
  static constexpr size_t kMaxTriangles = 100'000'000;
  static constexpr float kMaxCoordinate = 1e9F;

  std::vector<Vertex> vertices;
  std::vector<glm::uvec3> triangles;  // anticlockwise from outside
  std::vector<MeshPart> parts;
  std::vector<std::string> notices;  // what was wrong with the file, short of refusing it
};

/// Reads OBJ, PLY, STL, glTF, GLB or FBX, with its nodes' transforms applied. Throws InputError, with the
/// file's name and the cause.
Geometry load_geometry(const std::filesystem::path& file);

/// Copies the caller's arrays; with no triangles, as a cloud of points. Normals that are 0 are worked out. Vertices
/// keep their indices, provided that every one is used by a triangle. Throws InputError.
std::shared_ptr<const Geometry> make_geometry(std::span<const Vertex> vertices, std::span<const glm::uvec3> triangles);

enum class Primitive : uint8_t { quad, plane, cube, sphere, cylinder, cone, torus };
template <>
inline constexpr std::array kNames<Primitive> = {"quad", "plane", "cube", "sphere", "cylinder", "cone", "torus"};

/// Centred, and 1 across. With no `segments`, flat sides have 1 and round ones 48.
Geometry make_primitive(Primitive primitive, std::optional<int> segments = {});

/// Where some geometry comes from.
struct MeshSource {
  std::optional<std::filesystem::path> file;
  std::optional<Primitive> primitive;
  std::optional<int> segments;
  /// Filled in by `load_meshes`, or by a program that makes its own.
  std::shared_ptr<const Geometry> geometry;

  void declare(auto& key) {
    key("file", file, "An OBJ, PLY, STL, glTF, GLB or FBX file.");
    key("primitive", primitive, "In place of a file. Each is centred and 1 across; a quad faces +Z and a plane +Y.");
    key("segments", segments, "Divisions of a primitive. If not set: 1 along a flat side, and 48 round a curved one.",
        Limits{1, 5000});
  }
};

}  // namespace spindrift
