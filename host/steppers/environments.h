#pragma once

#include "host/collisions/landings.h"
#include "host/geometry/trees.h"
#include "host/steppers/layout.h"
#include "kernels/steppers/emitter.h"
#include "kernels/steppers/features.h"

namespace spindrift {

namespace kernels {
struct CommonPlan;
}

/// The forces and colliders that act on each emitter. Each is lowered once, into a table that all emitters share, and
/// emitters that have the same ones share a list of them too.
class Environments {
 public:
  struct Entry {
    kernels::Environment lowered;
    kernels::Features features;                       // that these forces and colliders need
    std::shared_ptr<const kernels::CommonPlan> plan;  // unless that is `any_forces`
    bool is_animated;
  };

  Environments(Arena& arena, Trees& trees, const Landings& landings, const Scene& scene, const Layout& layout);

  /// What they hold on the device, at most, apart from the trees of meshes.
  static size_t bytes_for(const Scene& scene, const Layout& layout);

  const Entry& of(size_t emitter) const { return entries_[emitter]; }
  /// Works out what is animated, for that many steps from the start of a pass.
  void animate(kernels::Device& device, const kernels::Clock* clock, int steps) const {
    animate_(device, clock, steps);
  }

 private:
  std::vector<Entry> entries_;
  std::function<void(kernels::Device&, const kernels::Clock*, int)> animate_;
};

}  // namespace spindrift
