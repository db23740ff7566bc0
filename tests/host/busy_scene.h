#pragma once

#include <string_view>

#include "tests/support.h"

namespace spindrift::tests {

/// Something of everything that moves a particle.
constexpr std::string_view kBusyScene = R"(
  force = [
    { type = "gravity" },
    { type = "drag", strength = 0.3, wind.keys = [[0, [0, 0, 0]], [3, [2, 0, 1]]] },
    { type = "attractor", position = [1, 1, 0], strength = 2, horizon = 0.2 },
    { type = "vortex", pull = 1, falloff.radius = 3 },
    { type = "noise", octaves = 2, strength = 3 },
    { type = "speed_limit", speed = 7, emitters = ["dust"] },
  ]
  collider = [
    { type = "plane", friction = 0.2 },
    { type = "sphere", radius = 0.4, position = { keys = [[0, [-1, 1, 0]], [1, [1, 1, 0]], [2, [-1, 1, 0]]], loop = true } },
    { type = "box", position = [0, 0.5, 1], rotation = { keys = [[0, [0, 0, 0]], [2, [0, 360, 0]]], loop = true } },
    { type = "box", size = [5, 9, 5], inside = true },
    { type = "capsule", position = [-1, 0.5, -1], kill = true },
  ]
  [[emitter]]
  name = "jet"
  position = { keys = [[0, [0, 1, 0]], [1.5, [0.5, 2, 0]]], loop = true }
  shape = { type = "cone", radius = 0.2, height = 0.2 }
  rate = { keys = [[0, 100], [1, 900]], loop = true }
  bursts = [{ time = 0.1, count = 130, every = 0.7 }]
  lifetime = [0.4, 1.4]
  velocity = [0, 3, 0]
  spread = 150
  inherit_velocity = 0.5
  [[emitter]]
  name = "dust"
  position = [0, 1, 0]
  shape.type = "torus"
  rate = 5000
  prewarm = 0.3
  lifetime = [0.2, 1]
  radial_speed = [1, 9]
  [[emitter]]
  name = "sparks"
  parent = { emitter = "jet", on = "collision", count = 2, max_events = 2 }
  lifetime = [0.1, 0.3]
  radial_speed = 2
  [[emitter]]
  name = "smoke"
  parent = { emitter = "sparks", on = "trail", rate = 20 }
  lifetime = 0.2
  [[emitter]]
  name = "embers"
  parent = { emitter = "jet", count = 3 }
  lifetime = 0.3
  inherit_velocity = 1
)";

/// That scene, with fewer births on an emulator.
inline Scene busy_scene() {
  Scene scene = parse_scene(kBusyScene);
  if (is_emulated()) scale_to_count(scene, 500);
  return scene;
}

}  // namespace spindrift::tests
