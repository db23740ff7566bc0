#pragma once

#include "host/geometry/box_trees.h"
#include "host/geometry/trees.h"
#include "kernels/geometry/snow_cover.h"
#include "spindrift/scene.h"

namespace spindrift {

/// The meshes that can keep snow off others. A hierarchy of their boxes finds those above a given mesh.
class Roofs {
 public:
  /// There are none unless a mesh of the scene is sheltered.
  Roofs(const Scene& scene, Trees& trees);

  void place(double seconds);
  /// Conservative: those that may shelter that mesh, as they were last placed. Good until the next call.
  std::span<const kernels::Roof> over(size_t mesh);
  /// By their keys. A handle keeps no record of where it was.
  bool any_moves_between(double seconds, double other_seconds) const;

 private:
  struct Entry {
    const Mesh* mesh;
    kernels::Box own_bounds;
    kernels::Roof placed;
    kernels::Box bounds;
  };
  struct Motion {
    std::pair<double, double> times;
    bool any;
  };

  const Scene& scene_;
  std::vector<Entry> roofs_;
  std::map<size_t, kernels::Box> rest_bounds_;  // of the sheltered meshes
  std::optional<BuiltBoxTree> tree_;
  std::optional<double> placed_at_;
  std::vector<kernels::Roof> found_;
  mutable std::optional<Motion> last_asked_;  // every mesh asks the same in a frame
};

}  // namespace spindrift
