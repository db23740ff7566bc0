// The forces of a scene.
#pragma once

#include "spindrift/values.h"

namespace spindrift {

struct Gravity {
  static constexpr std::string_view kType = "gravity";
  Animated<vec3> acceleration = vec3(0, -9.81F, 0);

  void declare(auto& key) { key("acceleration", acceleration, "In m/s²."); }
};

struct Drag {
  static constexpr std::string_view kType = "drag";
  Animated<float> strength = 1;
  Animated<vec3> wind;

  void declare(auto& key) {
    key("strength", strength, "In 1/s. The acceleration is `strength` × (`wind` − velocity).", kNotNegative);
    key("wind", wind, "The velocity that particles settle to.");
  }
};

struct Attractor {
  static constexpr std::string_view kType = "attractor";
  Animated<vec3> position;
  Animated<float> strength = 1;
  float softening = 0;
  float horizon = 0;

  void declare(auto& key) {
    key("position", position, "The centre.");
    key("strength", strength,
        "At offset d the acceleration is `strength` × d / (d² + `softening`²)^1.5. Below 0 it repels.");
    key("softening", softening, "Eases the pull within this distance.", Limits{0, 1e18});
    key("horizon", horizon, "A particle that comes within this distance dies.", Limits{0, 1e18});
  }
};

struct Vortex {
  static constexpr std::string_view kType = "vortex";
  Animated<vec3> position;
  vec3 axis{0, 1, 0};
  Animated<float> strength = 1;
  Animated<float> pull;
  float core = 0.1F;

  void declare(auto& key) {
    key("position", position, "A point on the axis.");
    key("axis", axis, "Particles turn anticlockwise as seen from its tip.", kDirection);
    key("strength", strength, "The acceleration round the axis, in m/s².");
    key("pull", pull, "The acceleration towards the axis.");
    key("core", core, "At distance r from the axis, both are scaled by r / √(r² + `core`²).", Limits{0, 1e18});
  }
};

struct Noise {
  static constexpr std::string_view kType = "noise";
  Animated<float> strength = 1;
  float scale = 1;
  int octaves = 1;
  float speed = 1;

  void declare(auto& key) {
    key("strength", strength, "The typical acceleration, in m/s². The field has no divergence.");
    key("scale", scale, "The width of an eddy, in metres.", Limits{1e-6, 1e9});
    key("octaves", octaves, "Each further one has half the scale and half the strength.", Limits{1, 8});
    key("speed", speed, "About how many times a second the pattern is renewed; 0 freezes it.", Limits{0, 1e4});
  }
};

struct SpeedLimit {
  static constexpr std::string_view kType = "speed_limit";
  Animated<float> speed = 1;

  void declare(auto& key) { key("speed", speed, "The most that a particle may have, in m/s.", kNotNegative); }
};

struct Falloff {
  std::optional<Animated<vec3>> position;
  float radius = 1;
  float inner_radius = 0;

  void declare(auto& key) {
    key("position", position, "The centre. If not set, the force's own position, or else the origin.");
    key("radius", radius, "There is no force beyond this.", kPositive);
    key("inner_radius", inner_radius, "The force is whole within this, and eases off between the two.", kNotNegative);
  }
};

struct Force {
  std::variant<Gravity, Drag, Attractor, Vortex, Noise, SpeedLimit> kind;
  std::optional<std::string> name{};
  std::optional<std::vector<std::string>> emitters{};
  std::optional<Falloff> falloff{};

  void declare(auto& key) {
    key("name", name, "For `--set`. The type, if not set.");
    key("emitters", emitters, "The names of those it acts on. All, if not set.");
    key.one_of("type", kind, /*required=*/true);
    key("falloff", falloff, "Confines the force to a ball.");
  }
};

}  // namespace spindrift
