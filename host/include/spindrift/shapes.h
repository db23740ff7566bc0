// The shapes that an emitter gives birth in. Each is centred on the emitter, and turns with it.
#pragma once

#include "spindrift/geometry.h"

namespace spindrift {

struct PointShape {
  static constexpr std::string_view kType = "point";

  void declare(auto& /*key*/) {}
};

struct SphereShape {
  static constexpr std::string_view kType = "sphere";
  float radius = 1;
  bool shell = false;

  void declare(auto& key) {
    key("radius", radius, "In metres.", kNotNegative);
    key("shell", shell, "Only the surface.");
  }
};

struct BoxShape {
  static constexpr std::string_view kType = "box";
  vec3 size{1};
  bool shell = false;

  void declare(auto& key) {
    key("size", size, "Full extents.", kNotNegative);
    key("shell", shell, "Only the faces.");
  }
};

struct DiscShape {
  static constexpr std::string_view kType = "disc";
  float radius = 1;
  float inner_radius = 0;
  bool shell = false;

  void declare(auto& key) {
    key("radius", radius, "The disc lies flat, across Y.", kNotNegative);
    key("inner_radius", inner_radius, "Leaves a hole in the middle.", kNotNegative);
    key("shell", shell, "Only the rim.");
  }
};

struct ConeShape {
  static constexpr std::string_view kType = "cone";
  float radius = 1;
  float height = 1;
  bool shell = false;

  void declare(auto& key) {
    key("radius", radius, "Of the wide end, which is up. `radial_speed` is away from the tip.", kNotNegative);
    key("height", height, "Along Y.", kNotNegative);
    key("shell", shell, "Only the sloping side.");
  }
};

struct TorusShape {
  static constexpr std::string_view kType = "torus";
  float radius = 1;
  float tube_radius = 0.25F;
  bool shell = false;

  void declare(auto& key) {
    key("radius", radius, "To the middle of the tube, round Y.", kNotNegative);
    key("tube_radius", tube_radius, "`radial_speed` is away from the middle of the tube.", kNotNegative);
    key("shell", shell, "Only the surface.");
  }
};

struct LineShape {
  static constexpr std::string_view kType = "line";
  float length = 1;

  void declare(auto& key) { key("length", length, "Along X.", kNotNegative); }
};

struct GridShape {
  static constexpr std::string_view kType = "grid";
  glm::ivec3 counts{10};
  float spacing = 0.1F;
  float jitter = 0;

  void declare(auto& key) {
    key("counts", counts, "Points along each axis. Births fill X, then Y, then Z, and start again.", Limits{1, 1e9});
    key("spacing", spacing, "Between points.", kNotNegative);
    key("jitter", jitter, "The most that a point strays along each axis.", kNotNegative);
  }
};

struct MeshShape {
  static constexpr std::string_view kType = "mesh";
  MeshSource source;
  Scale scale;
  std::optional<bool> colors{};
  bool in_order = false;

  void declare(auto& key) {
    declare_motion(key);
    key("colors", colors, "Tints each particle as the file is where it is born. If not set: true for points.");
  }

  void declare_motion(auto& key) {
    source.declare(key);
    key("scale", scale, "Births are even over the scaled surface, or over the points of a file with no faces.",
        Limits{-1e9, 1e9});
    key("in_order", in_order, "Births take a file's points in turn and start again, and do not pick at random.");
  }
};

struct ShedShape {
  static constexpr std::string_view kType = "shed";
  std::string mesh = "mesh";
  bool colors = true;

  void declare(auto& key) {
    declare_motion(key);
    key("colors", colors, "Tints each particle as the mesh is where it is born.");
  }

  void declare_motion(auto& key) {
    key("mesh", mesh,
        "The name of a mesh with a black hole. Each birth picks a point of it, which comes loose if the pull has it.");
  }
};

struct Shape {
  std::variant<PointShape, SphereShape, BoxShape, DiscShape, ConeShape, TorusShape, LineShape, GridShape, MeshShape,
               ShedShape>
      kind;

  void declare(auto& key) { key.one_of("type", kind, /*required=*/false); }
};

}  // namespace spindrift
