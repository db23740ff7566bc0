// Pictures cannot tell a move from one light fading out as its neighbour fades in. The simulation can.
#pragma once

#include "spindrift/simulation.h"
#include "spindrift/view.h"

namespace spindrift {

/// A generous bound on how fast anything crosses the picture in the next `seconds`, which end at `next_view`, in
/// heights of it a second. It is infinite where that cannot be told.
float speed_limit(Simulation& simulation, const View& view, const View& next_view, double seconds);

}  // namespace spindrift
