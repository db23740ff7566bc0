#pragma once

#include "viewer/shared_buffer.h"

namespace spindrift::viewer {

/// Puts a finished picture in the window.
class Screen {
 public:
  Screen(Simulation& simulation, bool try_interop);

  /// `pixels` are on the simulation's device.
  void show(std::span<const std::byte> pixels, glm::ivec2 size);

 private:
  SharedBuffer pixels_;
  GlObject texture_;
  GlObject program_;
  GlObject no_vertices_;
};

}  // namespace spindrift::viewer
