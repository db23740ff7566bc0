// What each force, collider and kind of sub-emitter adds to the fountain's frame.

#include <fmt/format.h>

#include "benchmarks/harness.h"

namespace spindrift::benchmarks {
namespace {

struct Feature {
  const char* name;
  const char* toml;
  double gpu_limit;  // times the plain frame; 0 for a feature that adds particles of its own
};

// The colliders stand in the spray, where a tenth to a third of the particles hit them.
constexpr std::array kFeatures = std::to_array<Feature>({
    {"gravity", R"(force = [{ type = "gravity", acceleration = [1, 0, 0] }])", 2},
    {"drag", R"(force = [{ type = "drag", strength = 0.1 }])", 2},
    {"drag with a falloff", R"(force = [{ type = "drag", falloff = { radius = 2 } }])", 2},
    {"attractor", R"(force = [{ type = "attractor", position = [-2, 2, 0] }])", 2},
    {"attractor with a horizon", R"(force = [{ type = "attractor", position = [-1, 1, 0], horizon = 0.1 }])", 2},
    {"attractor, animated", R"(force = [{ type = "attractor", position.keys = [[0, [-2, 2, 0]], [9, [2, 3, 0]]] }])",
     2},
    {"vortex", R"(force = [{ type = "vortex" }])", 2},
    {"noise, one octave", R"(force = [{ type = "noise" }])", 1.15},
    {"noise, three octaves", R"(force = [{ type = "noise", octaves = 3 }])", 2},
    {"speed limit", R"(force = [{ type = "speed_limit", speed = 5 }])", 2},
    {"plane", R"(collider = [{ type = "plane", position = [2, 0, 0], normal = [-1, 0, 0], friction = 0.3 }])", 2},
    {"sphere", R"(collider = [{ type = "sphere", position = [1.5, 0.5, 0.5], radius = 0.6 }])", 2},
    {"box", R"(collider = [{ type = "box", position = [1.5, 0.5, 0.5], rotation = [0, 0, 30] }])", 2},
    {"box, turning",
     R"(collider = [{ type = "box", position = [1.5, 0.5, 0.5], rotation.keys = [[0, [0, 0, 0]], [9, [0, 900, 0]]] }])",
     2},
    {"container", R"(collider = [{ type = "box", size = [5, 5, 5], inside = true }])", 2},
    {"capsule", R"(collider = [{ type = "capsule", position = [1.5, 0.5, 0.5], radius = 0.4, rotation = [90, 0, 0] }])",
     2},
    {"children on death",
     R"(emitter = [{ parent = { emitter = "spray", on = "death" }, lifetime = 0.5, blend = "additive" }, { name = "spray" }])",
     0},
    {"children on collision",
     R"(emitter = [{ parent = { emitter = "spray", on = "collision" }, lifetime = 0.5, blend = "additive" }, { name = "spray" }])",
     0},
    {"trail, 2 a second",
     R"(emitter = [{ parent = { emitter = "spray", on = "trail", rate = 2 }, lifetime = 0.5, blend = "additive" }, { name = "spray" }])",
     0},
});

/// A lattice of small spheres, of about the fountain's size.
std::string spheres(int count, double shift) {
  std::string toml;
  for (int index = 0; index < count; ++index) {
    const glm::dvec3 cell(glm::ivec3(index % 10, index / 10 % 10, index / 100));
    toml += fmt::format("[[collider]]\ntype = 'sphere'\nradius = 0.03\nposition = [{}, {}, {}]\n",
                        shift - 1.5 + 0.5 * cell.x, 0.2 + 0.1 * cell.y, -2 + 0.5 * cell.z);
  }
  return toml;
}

Scene with_feature(Scene scene, const Feature& feature) {
  const Scene extra = parse_scene(feature.toml);
  scene.forces.insert(scene.forces.end(), extra.forces.begin(), extra.forces.end());
  scene.colliders.insert(scene.colliders.end(), extra.colliders.begin(), extra.colliders.end());
  if (!extra.emitters.empty()) scene.emitters.push_back(extra.emitters[0]);
  return scene;
}

}  // namespace

void run_features(const Bench& bench) {
  Scene fountain = load_scene("fountain");
  scale_to_count(fountain, bench.on_gpu() ? 16e6 : 1e6);
  print_heading("The fountain's frame, with");
  struct Cost {
    double milliseconds;
    double for_each;
  };
  const auto measure = [&](const char* name, const Scene& scene, const auto& remark) {
    Simulation simulation = settled(bench, scene);
    const double milliseconds = time_frames(bench, simulation);
    const int64_t alive = simulation.census().total.alive;
    const Cost cost{milliseconds, milliseconds / static_cast<double>(alive)};
    print_row(name, alive, milliseconds, simulation.hash(), remark(cost));
    return cost;
  };
  const Cost plain = measure("nothing more", fountain, [](Cost) { return ""; });
  for (const Feature& feature : kFeatures) {
    measure(feature.name, with_feature(fountain, feature), [&](Cost cost) {
      if (feature.gpu_limit == 0) return at_most(cost.for_each / plain.for_each, 1.5, "x for each alive");
      const double ratio = cost.milliseconds / plain.milliseconds;
      return at_most(ratio, bench.on_gpu() ? feature.gpu_limit : 2.5, "x");
    });
  }
  const auto times_plain = [&](Cost cost) { return fmt::format("{:.3g}x", cost.milliseconds / plain.milliseconds); };
  measure("1,000 spheres in the spray", with_feature(fountain, {"", spheres(1000, 0).c_str(), 0}), times_plain);
  measure("1,000 spheres far away", with_feature(fountain, {"", spheres(1000, 100).c_str(), 0}), times_plain);
  measure("noise with a far falloff",
          with_feature(fountain,
                       {"", R"(force = [{ type = "noise", falloff = { position = [99, 0, 0], radius = 2 } }])", 0}),
          times_plain);
}

}  // namespace spindrift::benchmarks
