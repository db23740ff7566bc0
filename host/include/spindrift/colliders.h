// The colliders of a scene. Particles meet them as points, unless they have contacts.
#pragma once

#include "spindrift/geometry.h"

namespace spindrift {

struct PlaneCollider {
  static constexpr std::string_view kType = "plane";
  vec3 normal{0, 1, 0};

  void declare(auto& key) { key("normal", normal, "Points to the open side. The other side is solid.", kDirection); }
};

struct SphereCollider {
  static constexpr std::string_view kType = "sphere";
  float radius = 1;

  void declare(auto& key) { key("radius", radius, "In metres.", kPositive); }
};

struct BoxCollider {
  static constexpr std::string_view kType = "box";
  vec3 size{1};
  bool inside = false;

  void declare(auto& key) {
    key("size", size, "Full extents.", kPositive);
    key("inside", inside, "Makes it a container, which keeps particles in.");
  }
};

struct CapsuleCollider {
  static constexpr std::string_view kType = "capsule";
  float radius = 0.5F;
  float height = 2;

  void declare(auto& key) {
    key("radius", radius, "In metres.", kPositive);
    key("height", height, "From tip to tip, along Y.", kPositive);
  }
};

struct MeshCollider {
  static constexpr std::string_view kType = "mesh";
  std::optional<std::string> mesh{};
  MeshSource source{};
  Scale scale{};

  void declare(auto& key) {
    key("mesh", mesh, "The name of a mesh of the scene, whose shape and transform it takes. In place of a file.");
    source.declare(key);
    key("scale", scale, "Of a file or a primitive.", Limits{-1e9, 1e9});
  }
};

struct Collider {
  std::variant<PlaneCollider, SphereCollider, BoxCollider, CapsuleCollider, MeshCollider> kind;
  std::optional<std::string> name{};
  std::optional<std::vector<std::string>> emitters{};
  Animated<vec3> position{};
  Animated<vec3> rotation{};
  float bounce = 0.5F;
  float friction = 0;
  bool kill = false;

  void declare(auto& key) {
    key("name", name, "For `--set`. The type, if not set.");
    key("emitters", emitters, "The names of those it stops. All, if not set.");
    key.one_of("type", kind, /*required=*/true);
    key("position", position, "The centre, or a point on a plane. A collider that moves pushes particles.");
    key("rotation", rotation, "Degrees about X, then Y, then Z.");
    key("bounce", bounce, "The share of the speed along the normal that is kept.", kShare);
    key("friction", friction, "Coulomb's coefficient: sliding loses this share of the push along the normal.",
        Limits{0, 1e6});
    key("kill", kill, "A hit is both a collision and a death.");
  }
};

}  // namespace spindrift
