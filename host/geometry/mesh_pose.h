#pragma once

#include "kernels/geometry/black_hole.h"
#include "kernels/geometry/snow.h"
#include "kernels/geometry/vertices.h"
#include "spindrift/mesh.h"

namespace spindrift {

/// All that decides where a mesh's vertices are at one time.
struct MeshPose {
  kernels::Placement placement;
  kernels::Snow snow;
  kernels::BlackHole hole;

  /// Compares bit for bit, since any difference can change the vertices.
  bool operator==(const MeshPose& other) const;
};

MeshPose pose_of(const Mesh& mesh, double seconds);

}  // namespace spindrift
