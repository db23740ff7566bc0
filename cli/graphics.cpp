// What `info` says of OpenGL.

#include "cli/commands.h"
#include "viewer/headless.h"
#include "viewer/shared_buffer.h"

namespace spindrift::cli {

Graphics probe_graphics(const Options& options) {
  const viewer::Headless context(options.cuda_device);
  Simulation simulation({}, options);
  const viewer::SharedBuffer buffer(simulation, true, GL_MAP_WRITE_BIT);
  const bool on_gpu = simulation.options().device == DeviceKind::cuda;
  return {viewer::gl_renderer(), buffer.is_shared(), on_gpu ? buffer.refusal() : "the simulation is on the CPU"};
}

}  // namespace spindrift::cli
