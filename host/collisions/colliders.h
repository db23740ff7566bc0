#pragma once

#include "host/geometry/trees.h"
#include "host/scene/mesh_links.h"
#include "kernels/collisions/colliders.h"

namespace spindrift {

/// Converts an obstacle to the kernels' form, for particles of this radius. `landings` counts the hits on each triangle
/// of a mesh, unless it is null.
kernels::ColliderSource lower_obstacle(Arena& arena, Trees& trees, const Obstacle& obstacle, float radius,
                                       uint64_t* landings);

}  // namespace spindrift
