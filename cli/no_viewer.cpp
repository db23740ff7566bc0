// Stands in for all that needs OpenGL, in a build without the viewer. Sprites are still drawn.

#include "cli/commands.h"
#include "viewer/gl_backend.h"

namespace spindrift {
namespace {

[[noreturn]] void refuse(std::string_view needed_for) {
  throw std::runtime_error("OpenGL is needed for " + std::string(needed_for) +
                           ", and this program was built with SPINDRIFT_VIEWER off");
}

}  // namespace

void cli::view(const Arguments& /*arguments*/) { refuse("the window"); }
cli::Graphics cli::probe_graphics(const Options& /*options*/) { refuse("interop"); }

std::unique_ptr<viewer::GlBackend> viewer::open_gl_backend(Simulation& /*simulation*/, std::string_view needed_for,
                                                           bool /*try_interop*/) {
  if (!needed_for.empty()) refuse(needed_for);
  return nullptr;
}

std::shared_ptr<void> viewer::open_gl_context(std::string_view needed_for, int /*cuda_device*/) { refuse(needed_for); }

}  // namespace spindrift
