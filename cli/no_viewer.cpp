// What the drawing commands do in a build without the viewer.

#include "cli/commands.h"

namespace spindrift::cli {
namespace {

[[noreturn]] void refuse() {
  throw std::runtime_error("cannot draw: this program was built with SPINDRIFT_VIEWER off");
}

}  // namespace

void view(const Arguments& /*arguments*/) { refuse(); }
void bake(const Arguments& /*arguments*/) { refuse(); }
void render(const Arguments& /*arguments*/) { refuse(); }
std::function<void(double)> make_painter(const Arguments& /*arguments*/, Simulation& /*simulation*/) { refuse(); }
Graphics probe_graphics(const Options& /*options*/) { refuse(); }

}  // namespace spindrift::cli
