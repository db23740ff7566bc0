// Scenes so small that launches, and not particles, set the time of a frame.

#include <fmt/format.h>

#include "benchmarks/harness.h"

namespace spindrift::benchmarks {
namespace {

/// The fountain's forces and floor, with 100 emitters of 1,000 live particles each.
Scene hundred_fountains(Blend blend) {
  Scene scene = load_scene("fountain");
  scale_to_count(scene, 1000);
  scene.emitters.resize(100, scene.emitters.front());
  for (int index = 0; index < std::ssize(scene.emitters); ++index) {
    const int row = index / 10;
    scene.emitters[index].name = fmt::format("spray {}", index);
    scene.emitters[index].position = vec3(index % 10, 0.1, row);
    scene.emitters[index].blend = blend;
  }
  return scene;
}

void measure(const Bench& bench, std::string_view name, const Scene& scene, std::optional<double> target) {
  Simulation simulation = settled(bench, scene);
  const double milliseconds = time_frames(bench, simulation);
  print_row(name, simulation.census().total.alive, milliseconds, simulation.hash(),
            target && bench.on_gpu() ? at_most(1000 * milliseconds, *target, " us") : "");
}

}  // namespace

void run_small_scenes(const Bench& bench) {
  print_heading("A small scene's frame");
  measure(bench, "100 emitters of 1,000", hundred_fountains(Blend::additive), 50);
  Scene fireworks = load_scene("fireworks");
  scale_to_count(fireworks, 20000);
  Bench no_graphs = bench;
  no_graphs.options.graphs = false;
  for (const auto& [name, scene] :
       {std::pair("the same, sorted", hundred_fountains(Blend::alpha)), {"fireworks", fireworks}}) {
    measure(bench, name, scene, {});
    if (bench.on_gpu()) measure(no_graphs, fmt::format("{}, no graph", name), scene, {});
  }
}

}  // namespace spindrift::benchmarks
