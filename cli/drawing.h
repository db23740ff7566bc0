#pragma once

#include "cli/arguments.h"
#include "viewer/renderer.h"

namespace spindrift::cli {

viewer::RenderOptions render_options(const Arguments& arguments);

/// Says once if CUDA and OpenGL would not share memory.
void announce_copying(const Simulation& simulation, const viewer::Renderer& renderer);

}  // namespace spindrift::cli
