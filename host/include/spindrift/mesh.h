// A mesh in a scene, and the two effects that deform it.
#pragma once

#include <glm/common.hpp>
#include <glm/mat4x4.hpp>

#include "spindrift/geometry.h"
#include "spindrift/material.h"

namespace spindrift {

constexpr Limits kMeshExtent{-Geometry::kMaxCoordinate, Geometry::kMaxCoordinate};

struct Settling {
  std::optional<std::vector<std::string>> emitters;
  float volume = 1e-5F;

  void declare(auto& key) {
    key("emitters", emitters, "The names of those whose particles are flakes. All, if not set.");
    key("volume", volume, "Of the snow that each flake adds, in m³.", Limits{0, 1e9});
  }
};

struct Snow {
  Animated<float> level = 0.5F;
  Animated<float> depth = 0.1F;
  Animated<float> wetness = 0.3F;
  Animated<vec3> direction = vec3(0, 1, 0);
  Animated<Color> color;
  bool shelter = false;
  std::optional<Settling> settle{};
  std::optional<float> detail{};

  void declare(auto& key) {
    key("level", level, "How far round the mesh the snow reaches, and the share of `depth` that has fallen.", kShare);
    key("depth", depth, "In metres. Drifts also stop at this depth.", Limits{0, 1e9});
    key("wetness", wetness, "The width of the snow's soft edge.", Limits{0, 0.5});
    key("direction", direction, "Towards where the snow comes from, in the world.", kDirection);
    key("color", color, "Of the snow.");
    key("shelter", shelter, "Leaves bare what any mesh of the scene hides from `direction`.");
    key("settle", settle, "Particles that hit the mesh die, and add to its snow where they land.");
    key("detail", detail,
        "Longer edges are divided, in metres. If not set: with `shelter` or `settle`, 1/128 of the mesh's diagonal.",
        kPositive);
  }
};

struct BlackHole {
  Animated<vec3> position;
  Animated<double> speed = 1.0;
  std::optional<Animated<float>> control;
  std::optional<float> tear{};

  void declare(auto& key) {
    key("position", position, "In the world.", kMeshExtent);
    key("speed", speed, "In radians a second: the control is sin(`speed` × time) + 1.", Limits{-1e6, 1e6});
    key("control", control, "Takes the place of `speed`. At 0 the mesh is at rest, and at 2 it is all in the hole.",
        Limits{0, 2});
    key("tear", tear,
        "The share of the way to the hole at which the surface breaks up, and is no longer drawn or shed.",
        Limits{1e-3, 1});
  }
};

struct Mesh {
  std::string name = "mesh";
  MeshSource source;
  Animated<vec3> position;
  Animated<vec3> rotation;
  Animated<Scale> scale;

  std::optional<std::filesystem::path> image;
  std::optional<std::filesystem::path> normal_map;
  Color color;
  Color color_add{0, 0, 0};
  float intensity = 1;
  vec2 tiling{1};
  vec2 offset{0};
  std::optional<Blend> blend;
  std::optional<bool> lit;
  std::optional<Flipbook> flipbook;

  std::optional<Snow> snow;
  std::optional<BlackHole> black_hole;

  void declare(auto& key) {
    key("name", name, "Unique.");
    source.declare(key);
    key("position", position, "Of the mesh's origin.", kMeshExtent);
    key("rotation", rotation, "Degrees about X, then Y, then Z.");
    key("scale", scale, "Along the mesh's own axes. A negative one mirrors it.", kMeshExtent);

    key("image", image, "Takes the place of the file's own textures and material colours.");
    key("normal_map", normal_map, "In tangent space, with green up. Takes the place of the file's own.");
    key("color", color, "Tints the mesh.");
    key("color_add", color_add, "Added wherever the mesh is opaque.");
    key("intensity", intensity, "Scales the light, past 1 if need be.", Limits{0, 1e9});
    key("tiling", tiling, "Multiplies the UVs.", Limits{-1e6, 1e6});
    key("offset", offset, "Is then added to them.", Limits{-1e6, 1e6});
    key("blend", blend, "How the mesh covers what is behind it. If not set: `alpha`, or as a glTF material says.");
    key("lit", lit, "Whether the light shades it. If not set: true, or as a glTF material says.");
    key("flipbook", flipbook, "Plays the image as a sheet of frames, by the scene's time.");

    key("snow", snow, "Whitens and swells the sides that face the snow.");
    key("black_hole", black_hole, "Stretches the mesh into a point, after any snow.");
  }

  bool deforms() const { return snow || black_hole; }
  bool is_sheltered() const { return snow && snow->shelter; }
  bool collects_snow() const { return snow && snow->settle; }
  bool tears() const { return black_hole && black_hole->tear; }
};

/// What a renderer needs of a mesh at one time, besides its deformed vertices.
struct MeshLook {
  glm::mat4 to_world{1};  // before deformation
  vec3 snow_direction{0, 1, 0};
  float snow_level = 0;
  float snow_wetness = 0;
  glm::vec4 snow_color{1};  // linear
  int frame = 0;
  int next_frame = 0;
  float blend = 0;
};
MeshLook look_of(const Mesh& mesh, double seconds, int64_t seed);

struct Bounds {
  vec3 min{std::numeric_limits<float>::infinity()};
  vec3 max{-std::numeric_limits<float>::infinity()};

  void add(vec3 point, float radius = 0) { *this = {glm::min(min, point - radius), glm::max(max, point + radius)}; }
};
/// In the world, before deformation. The mesh must be loaded.
Bounds bounds_of(const Mesh& mesh, double seconds = 0);

}  // namespace spindrift
