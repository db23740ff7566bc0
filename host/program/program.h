#pragma once

#include "host/program/layout.h"
#include "host/program/trees.h"
#include "kernels/particles/program.h"

namespace spindrift {

/// A scene's emitters, lowered and on a device.
struct Program {
  Program(kernels::Device& device, const Scene& scene, const Layout& layout);

  Arena arena;
  Trees trees{arena};
  /// For each mesh that collects snow, by its place in the scene: the flakes on each triangle.
  std::map<size_t, std::span<uint64_t>> landings;
  /// For each emitter that is shed from a mesh: a row for each step of a pass.
  std::map<size_t, kernels::Tearing*> tearings;
  /// For each emitter with `reports`: its logs that no sub-emitter reads.
  std::map<size_t, std::vector<kernels::EventLog>> reported;
  std::vector<kernels::Emitter> emitters;  // the host's copy, whose pointers are the device's
  const kernels::Emitter* on_device = nullptr;
  bool animated = false;
};

}  // namespace spindrift
