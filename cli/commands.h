// The commands, each in a file of its name. They throw to fail.
#pragma once

#include "cli/arguments.h"

namespace spindrift::cli {

void view(const Arguments& arguments);
void render(const Arguments& arguments);
void simulate(const Arguments& arguments);
void bake(const Arguments& arguments);
void bench(const Arguments& arguments);
void check(const Arguments& arguments);
void info(const Arguments& arguments);

/// Returns a function that draws the simulation at a time, and waits for the picture.
std::function<void(double)> make_painter(const Arguments& arguments, Simulation& simulation);

struct Graphics {
  std::string renderer;
  bool interop = false;
  std::string why_no_interop;
};
/// Throws if there is no OpenGL, as in a build without the viewer.
Graphics probe_graphics(const Options& options);

}  // namespace spindrift::cli
