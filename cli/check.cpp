#include <fmt/format.h>

#include <cmath>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "spindrift/surfaces.h"

namespace spindrift::cli {
namespace {

Json describe_meshes(const Scene& scene) {
  Json meshes = Json::array();
  for (const Mesh& mesh : scene.meshes) {
    const auto [min, max] = bounds_of(mesh);
    meshes.push_back({{"name", mesh.name},
                      {"triangles", mesh.source.geometry->triangles.size()},
                      {"vertices", mesh.source.geometry->vertices.size()},
                      {"min", {min.x, min.y, min.z}},
                      {"max", {max.x, max.y, max.z}}});
  }
  return meshes;
}

void print_meshes(const Scene& scene) {
  for (const Mesh& mesh : scene.meshes) {
    const auto [min, max] = bounds_of(mesh);
    fmt::print("  mesh {}: {} triangles, from [{:g}, {:g}, {:g}] to [{:g}, {:g}, {:g}]\n", mesh.name,
               mesh.source.geometry->triangles.size(), min.x, min.y, min.z, max.x, max.y, max.z);
  }
}

}  // namespace

void check(const Arguments& arguments) {
  const Scene scene = arguments.load();
  const Footprint footprint = footprint_of(scene, {.grows = true});
  load_sprite_sheets(scene);
  check_surfaces(scene, &notice);
  const int64_t peak = std::llround(estimate_peak(scene).alive);

  if (arguments.json) {
    Json emitters = Json::array();
    for (size_t index = 0; index < scene.emitters.size(); ++index) {
      emitters.push_back({{"name", scene.emitters[index].name},
                          {"slots", footprint.slots[index]},
                          {"grows", static_cast<bool>(footprint.grows[index])}});
      if (footprint.substeps[index] > 0) emitters.back()["substeps"] = footprint.substeps[index];
    }
    print_json({{"memory_bytes", footprint.state_bytes},
                {"drawing_bytes", footprint.drawing_bytes},
                {"peak_alive", peak},
                {"is_upper_bound", footprint.is_upper_bound},
                {"emitters", emitters},
                {"meshes", describe_meshes(scene)},
                {"forces", scene.forces.size()},
                {"colliders", scene.colliders.size()}});
    return;
  }
  fmt::print("{} is valid\n", arguments.scene);
  for (size_t index = 0; index < scene.emitters.size(); ++index) {
    fmt::print("  emitter {}: room for {} particles{}\n", scene.emitters[index].name, footprint.slots[index],
               footprint.grows[index] ? ", by estimate; it starts small, and grows as needed" : "");
    if (const auto& link = scene.emitters[index].parent; link && link->on == Trigger::collision && link->max_events > 1)
      fmt::print("    the estimates count one collision for each parent, and there may be {}\n", *link->max_events);
    if (footprint.substeps[index] > 0) fmt::print("    substeps for its contacts: {}\n", footprint.substeps[index]);
  }
  print_meshes(scene);
  fmt::print("  forces: {}, colliders: {}\n", scene.forces.size(), scene.colliders.size());
  fmt::print("  {} {} alive at the peak\n", footprint.is_upper_bound ? "at most about" : "about", peak);
  fmt::print("  memory: {}{:.1f} MB to simulate, and {:.1f} MB more to draw\n",
             footprint.is_upper_bound ? "at most about " : "", static_cast<double>(footprint.state_bytes) / 1e6,
             static_cast<double>(footprint.drawing_bytes) / 1e6);
}

}  // namespace spindrift::cli
