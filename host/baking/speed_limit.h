// Bounds motion vectors by the simulation's speeds, since pictures alone cannot tell motion from one light fading out
// as its neighbour fades in.
#pragma once

#include "spindrift/simulation.h"
#include "spindrift/view.h"

namespace spindrift {

/// A conservative bound on screen speed over the next `seconds`, in picture heights a second, or infinity if there is
/// none. `next_view` is the view at the end of that time.
float speed_limit(Simulation& simulation, const View& view, const View& next_view, double seconds);

}  // namespace spindrift
