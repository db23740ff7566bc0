// An emitter: when and where its particles are born, and how they look.
#pragma once

#include "spindrift/material.h"
#include "spindrift/shapes.h"

namespace spindrift {

constexpr double kMaxRate = 1e11;

struct Burst {
  double time = 0;
  int64_t count = 100;
  std::optional<double> repeat;
  std::optional<double> every;

  void declare(auto& key) {
    key("time", time, "Of the first round.", kSceneTime);
    key("count", count, "Births in each round.", Limits{0, 1e10});
    key("repeat", repeat, "Rounds in all, or `inf`. If not set: one, or no end if there is an `every`.",
        Limits{.low = 1, .high = 1e12, .allows_infinity = true});
    key("every", every, "Seconds between rounds.", Limits{1e-6, 1e9});
  }
};

enum class Trigger : uint8_t { death, collision, trail };
template <>
inline constexpr std::array kNames<Trigger> = {"death", "collision", "trail"};

struct Parent {
  std::string emitter;
  Trigger on = Trigger::death;
  int count = 1;
  std::optional<double> rate;
  std::optional<int> max_events;

  void declare(auto& key) {
    key("emitter", emitter, "The name of the emitter whose particles give birth.");
    key("on", on, "The event. A `trail` is laid along the parent's path, from its birth.");
    key("count", count, "Births at each event.", Limits{1, 1e6});
    key("rate", rate, "Events a second, for a trail.", Limits{1e-6, 1e6});
    key("max_events", max_events,
        "Only this many events of each parent give births. If not set: 1, or for a trail all that fit in a lifetime.",
        Limits{1, 1e6});
  }
};

struct Contacts {
  float radius = 0.05F;
  double stiffness = 10000;
  double damping = 10;
  double shear = 20;
  double cohesion = 0;

  void declare(auto& key) {
    key("radius", radius, "Of each particle, against the others and against colliders.", Limits{1e-6, 1e6});
    key("stiffness", stiffness, "In 1/s²: two particles are pushed apart by this times their overlap.",
        Limits{1e-3, 1e15});
    key("damping", damping, "In 1/s: evens out the velocities of two that touch.", Limits{0, 1e9});
    key("shear", shear, "In 1/s: as `damping`, but only against sliding.", Limits{0, 1e9});
    key("cohesion", cohesion, "In m/s²: pulls two that touch together.", Limits{0, 1e15});
  }
};

/// The events of an emitter's particles that `Simulation::events` is to list.
struct Reports {
  bool deaths = true;
  bool collisions = true;
  int capacity = 1 << 16;      // events kept from one advance; any more are only counted
  int collisions_in_step = 2;  // of one particle; more count as `events_past_limit`
};

enum class Align : uint8_t { camera, velocity, axis };
template <>
inline constexpr std::array kNames<Align> = {"camera", "velocity", "axis"};

struct Emitter {
  std::string name = "emitter";
  Animated<vec3> position;
  Animated<vec3> rotation;
  Shape shape;

  Animated<double> rate;
  double start = 0;
  std::optional<double> stop;
  std::vector<Burst> bursts;
  double prewarm = 0;
  std::optional<Parent> parent;
  Range<double> lifetime = 1.0;

  Range<vec3> velocity;
  float spread = 0;
  Range<float> radial_speed;
  float inherit_velocity = 0;
  std::optional<Contacts> contacts;

  Range<float> size = 0.1F;
  Curve<float> size_over_life;
  Range<float> angle;
  Range<float> spin;
  Align align = Align::camera;
  std::optional<vec3> axis;
  float stretch = 0;

  Range<Color> color;
  Curve<Color> color_over_life;
  Curve<Color> color_by_speed;
  Color color_add{0, 0, 0};
  float intensity = 1;
  Blend blend = Blend::alpha;
  std::optional<std::filesystem::path> image;
  std::optional<Flipbook> flipbook;
  std::optional<MeshSource> mesh;
  std::optional<bool> lit;
  float soft = 0;

  // These are for a program that embeds the scene, so they are not keys.
  int64_t capacity = 0;  // the most that `Simulation::fire` may give birth to within one lifetime
  std::optional<Reports> reports{};

  NamedValues attributes{};

  void declare(auto& key) {
    declare_motion(key);
    declare_looks(key);
  }

  void declare_motion(auto& key) {
    key("name", name, "Unique. With the seed, it decides the emitter's random numbers.");
    key("position", position, "The centre of the shape. For a sub-emitter, the offset from each event.");
    key("rotation", rotation, "Turns the shape and the velocity: degrees about X, then Y, then Z.");
    key("shape", shape, "Where particles are born.");

    key("rate", rate, "Births a second. At a steady rate the k-th, from 0, is at `start` + k / `rate`.",
        Limits{0, kMaxRate});
    key("start", start, "When the rate begins.", kSceneTime);
    key("stop", stop, "When the rate ends.", Limits{.low = 0, .high = 1e9, .allows_infinity = true});
    key("bursts", bursts, "Births all at once, whatever `start` and `stop` are.");
    key("prewarm", prewarm, "Makes every birth this many seconds earlier, so the effect is under way at time 0.",
        Limits{0, 1e6});
    key("parent", parent, "Makes this a sub-emitter, whose births come from another's particles.");
    key("lifetime", lifetime, "Seconds. It may be `inf` if the births come to an end.",
        Limits{.low = 1e-6, .high = 1e7, .allows_infinity = true});

    key("velocity", velocity, "At birth, in m/s.");
    key("spread", spread, "Turns the velocity by up to this many degrees, evenly within the cone.", Limits{0, 180});
    key("radial_speed", radial_speed, "Added outwards from the shape's centre; from a point, in any direction.");
    key("inherit_velocity", inherit_velocity, "The share added of the emitter's own velocity, and of the parent's.");
    key("contacts", contacts, "Makes the emitter's particles balls that push on each other.");
    key("attributes", attributes, "More to store for each particle, with the values at birth. Exports have them too.");
  }

  void declare_looks(auto& key) {
    key("size", size, "A sprite's full width, in metres.", Limits{0, 1e9});
    key("size_over_life", size_over_life, "Multiplies the size, from 0 at birth to 1 at death.", Limits{0, 1e9});
    key("angle", angle, "At birth, in degrees anticlockwise.", Limits{-1e9, 1e9});
    key("spin", spin, "Degrees a second.", Limits{-1e9, 1e9});
    key("align", align, "What the top of a sprite follows: the camera's up, the velocity, or `axis`.");
    key("axis", axis,
        "For `align = \"axis\"`: up, if not set. Otherwise what mesh particles spin about: at random, if not set.",
        kDirection);
    key("stretch", stretch, "For `align = \"velocity\"`: adds this many seconds of travel to a sprite's length.",
        Limits{0, 1e6});

    key("color", color, "Tints the image. Given two, each particle takes a mix of them.");
    key("color_over_life", color_over_life, "Multiplies the colour, from 0 at birth to 1 at death.");
    key("color_by_speed", color_by_speed, "Multiplies the colour, by speed in m/s.");
    key("color_add", color_add, "Added wherever the particle is opaque.");
    key("intensity", intensity, "Scales the light, past 1 if need be.", Limits{0, 1e9});
    key("blend", blend, "How a particle covers what is behind it. `premultiplied` is for an image stored that way.");
    key("image", image, "A PNG, JPEG, TGA, BMP or HDR file. A soft disc, if not set.");
    key("flipbook", flipbook, "Plays the image as a sheet of frames.");
    key("mesh", mesh,
        "Draws this mesh, times `size`, for each particle. A file's or a primitive's name alone will do.");
    key("lit", lit,
        "Whether the light shades the particles, and a sprite as a sphere. If not set: true for opaque sprites with no "
        "image, and for mesh particles unless a glTF material says otherwise.");
    key("soft", soft, "A sprite fades out over this many metres as it nears a mesh behind it.", Limits{0, 1e9});
  }
};

}  // namespace spindrift
