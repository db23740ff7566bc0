// Fitting a view to what a simulation holds.
#pragma once

#include "spindrift/simulation.h"
#include "spindrift/view.h"

namespace spindrift {

/// The bounds of every live particle, with its size, and of every mesh as deformed. Empty if there is neither.
std::optional<Bounds> present_bounds(Simulation& simulation);

/// Moves and zooms the orbit, without turning it, so that the bounds just fit. `view` is the one that it applies to.
Orbit framing(const Bounds& bounds, const View& view, Orbit orbit, float aspect);

}  // namespace spindrift
