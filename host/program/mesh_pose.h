#pragma once

#include "kernels/meshes/black_hole.h"
#include "kernels/meshes/snow.h"
#include "kernels/meshes/vertices.h"
#include "spindrift/mesh.h"

namespace spindrift {

/// All that decides where a mesh's vertices are at one time.
struct MeshPose {
  kernels::Placement placement;
  kernels::Snow snow;
  kernels::BlackHole hole;

  /// By its bits, since those are what the vertices follow from.
  bool operator==(const MeshPose& other) const;
};

MeshPose pose_of(const Mesh& mesh, double seconds);

}  // namespace spindrift
