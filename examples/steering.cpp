// Builds a scene in code. Then, frame by frame, it moves the emitter, fires bursts and hears what hits a ramp.

#include <spindrift/spindrift.h>

#include <iostream>

namespace {

spindrift::Scene sparks_over_a_ramp() {
  spindrift::Scene scene;
  spindrift::Emitter& sparks = scene.emitters.emplace_back();
  sparks.name = "sparks";
  sparks.position = glm::vec3(0, 2, 0);
  sparks.radial_speed = {0.5F, 2};
  sparks.lifetime = 1.5;
  sparks.capacity = 10000;
  sparks.reports = spindrift::Reports{.deaths = false};
  scene.forces.push_back({spindrift::Gravity{}});

  const std::vector<spindrift::Vertex> vertices{{{-9, 0, 9}}, {{9, 0, 9}}, {{0, 1, -9}}};
  const std::vector<glm::uvec3> triangles{{0, 1, 2}};
  spindrift::MeshCollider ramp;
  ramp.source.geometry = spindrift::make_geometry(vertices, triangles);
  scene.colliders.push_back({.kind = ramp, .kill = true});
  return scene;
}

}  // namespace

int main() try {
  spindrift::Scene scene = sparks_over_a_ramp();
  const spindrift::Handle torch = scene.handle_for(scene.emitters[0].position);
  spindrift::Simulation simulation(scene);

  size_t hits = 0;
  for (int frame = 1; frame <= 300; ++frame) {
    const double time = frame / 100.0;
    simulation.move(torch, {time - 1, 2, 0});
    simulation.advance_to(time);
    if (frame <= 100 && !simulation.fire("sparks", 50)) std::cerr << "no room for more sparks\n";
    hits += simulation.read_events("sparks").size();
  }
  std::cout << hits << " of " << simulation.census().total.born.value() << " sparks hit the ramp\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
