#pragma once

#include "host/program/arena.h"
#include "host/program/layout.h"
#include "kernels/particles/program.h"

namespace spindrift {

/// A scene's emitters, lowered and on a device.
struct Program {
  Program(kernels::Device& device, const Scene& scene, const Layout& layout);

  Arena arena;
  std::vector<kernels::Emitter> emitters;  // the host's copy, whose pointers are the device's
  const kernels::Emitter* on_device = nullptr;
  bool animated = false;
};

}  // namespace spindrift
