#include "host/geometry/roofs.h"

#include <algorithm>

#include "host/geometry/mesh_pose.h"
#include "host/scene/mesh_links.h"

namespace spindrift {
namespace {

using kernels::Box;

/// Rays start a little off the surface and have a thickness. Both grow with the distance, by less than this share of
/// it, times how unevenly the roof is scaled.
constexpr float kRayError = 8 * kernels::kLeastThickness;
constexpr float kMostUneven = 64;

Box placed_box(const Box& box, const kernels::Placement& placement) {
  Box placed = Box::empty();
  for (int corner = 0; corner < 8; ++corner) {
    const auto side = [&](int bit) { return (corner & bit) != 0 ? box.high : box.low; };
    placed = placed.joined(Box::at(placement.place({side(1).x, side(2).y, side(4).z})));
  }
  return placed.with_rounding();
}

Box bounds_of_roof(const Box& own_bounds, const kernels::Roof& roof) {
  const kernels::vec3 sizes = magnitudes(roof.placement.scale);
  if (least_of(sizes) == 0) return Box::empty();
  const float uneven = greatest_of(sizes) / least_of(sizes);
  if (uneven > kMostUneven) return Box::everything();
  const float reach = length(roof.placement.position) + 2 * roof.tree.reach * greatest_of(sizes);
  return placed_box(own_bounds, roof.placement).grown(reach * uneven * kRayError);
}

/// Conservative: whether a ray towards the snow, from any point of `from`, can meet `box`.
bool lies_upwind(const Box& box, const Box& from, vec3 direction) {
  constexpr float kSpread = kernels::kSnowSpread + kMostUneven * kRayError;
  float nearest = 0;
  float farthest = kernels::kInfinity;
  // Keeps the distances at which `pace * distance >= gap`.
  const auto require = [&](float pace, float gap) {
    if (pace > 0) nearest = std::max(nearest, gap / pace);
    if (pace < 0) farthest = std::min(farthest, gap / pace);
    if (pace == 0 && gap > 0) farthest = -1;
  };
  for (int axis = 0; axis < 3; ++axis) {
    require(kSpread + direction[axis], vec3(box.low - from.high)[axis]);
    require(kSpread - direction[axis], vec3(from.low - box.high)[axis]);
  }
  return box.low.x <= box.high.x && nearest <= farthest;
}

}  // namespace

Roofs::Roofs(const Scene& scene, Trees& trees) : scene_(scene) {
  if (std::ranges::none_of(scene.meshes, &Mesh::is_sheltered)) return;
  std::vector<vec3> centres;
  for (size_t index = 0; index < scene.meshes.size(); ++index) {
    const Mesh& mesh = scene.meshes[index];
    if (mesh.is_sheltered()) {
      Box& bounds = rest_bounds_[index] = Box::empty();
      for (const Vertex& vertex : mesh.source.geometry->vertices) bounds = bounds.joined(Box::at(vertex.position));
    }
    if (!is_roof(mesh)) continue;
    const auto& built = trees.of(*mesh.source.geometry, mesh.scale.keys.empty() ? vec3(mesh.scale.value) : vec3(1));
    roofs_.push_back({&mesh, built.bounds, {built.tree, {}}, Box::empty()});
    centres.push_back(pose_of(mesh, 0).placement.position);
  }
  tree_.emplace(centres, [](uint32_t /*roof*/) { return Box::empty(); });
  found_.reserve(roofs_.size());
}

void Roofs::place(double seconds) {
  if (!tree_ || (placed_at_ == seconds && scene_.handles.empty())) return;
  for (Entry& roof : roofs_) {
    roof.placed.placement = pose_of(*roof.mesh, seconds).placement;
    if (roof.mesh->scale.keys.empty()) roof.placed.placement.scale = vec3(1);
    roof.bounds = bounds_of_roof(roof.own_bounds, roof.placed);
  }
  tree_->refit([this](uint32_t roof) { return roofs_[roof].bounds; });
  placed_at_ = seconds;
}

std::span<const kernels::Roof> Roofs::over(size_t mesh) {
  if (!scene_.meshes[mesh].is_sheltered()) return {};
  const MeshPose pose = pose_of(scene_.meshes[mesh], *placed_at_);
  const Box from = placed_box(rest_bounds_.at(mesh), pose.placement);
  found_.clear();
  tree_->on_host().walk([&](uint32_t node) { return lies_upwind(tree_->boxes[node], from, pose.snow.direction); },
                        [&](uint32_t item) {
                          const Entry& roof = roofs_[tree_->order[item]];
                          if (lies_upwind(roof.bounds, from, pose.snow.direction)) found_.push_back(roof.placed);
                          return true;
                        });
  return found_;
}

bool Roofs::any_moves_between(double seconds, double other_seconds) const {
  const auto moves = [&](const Entry& roof) {
    return MeshPose{pose_of(*roof.mesh, seconds).placement, {}, {}} !=
           MeshPose{pose_of(*roof.mesh, other_seconds).placement, {}, {}};
  };
  const std::pair times(seconds, other_seconds);
  if (!last_asked_ || last_asked_->times != times) last_asked_ = {times, std::ranges::any_of(roofs_, moves)};
  return last_asked_->any;
}

}  // namespace spindrift
