#include "host/steppers/environments.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "host/collisions/collider_tree.h"
#include "host/collisions/colliders.h"
#include "host/forces/forces.h"
#include "kernels/steppers/animate.h"
#include "kernels/steppers/common_plan.h"

namespace spindrift {
namespace {

constexpr int kAnimatedRows = kernels::kMaxPassSteps + 1;  // the last is for a partial step
using List = std::vector<uint32_t>;

/// A table for StepLists, as it is built.
template <class T>
struct RowTable {
  /// Returns the entry for a list.
  uint32_t add(const T& still, bool is_animated) {
    const auto entry = static_cast<uint32_t>(2 * rows.size() + (is_animated ? 1 : 0));
    rows.insert(rows.end(), is_animated ? kAnimatedRows : 1, still);
    return entry;
  }
  const T& operator[](uint32_t entry) const { return rows[entry / 2]; }

  std::vector<T> rows;
};

bool is_animated(uint32_t entry) { return entry % 2 == 1; }

float radius_of(const Scene& scene, const Layout& layout, size_t emitter) {
  const StepperKind* stepper = layout.emitters[emitter].stepper;
  return stepper != nullptr ? stepper->radius(scene.emitters[emitter]) : 0;
}

/// The entries of the three tables that one emitter has.
struct Selection {
  List flow;
  List kicks;
  List colliders;
  auto operator<=>(const Selection&) const = default;
};

class Builder {
 public:
  Builder(Arena& arena, Trees& trees, const Landings& landings, const Scene& scene)
      : arena_(arena), trees_(trees), landings_(landings), scene_(scene), obstacles_(obstacles_of(scene)) {
    for (const Force& force : scene.forces) {
      for (const LoweredForce& part : lower_force(arena, force, scene.simulation.seed)) {
        // Whatever is animated is written over before it is read.
        const kernels::Force still = part.source.bindings.size > 0 ? part.source.force : part.source.at(0);
        forces_.push_back({&force, part.source, force_table_.add(still, part.is_animated)});
      }
    }
    std::ranges::stable_sort(forces_, {}, [](const SharedForce& force) { return force.source.force.law.kind(); });
  }

  Selection select(const Emitter& emitter, float radius) {
    Selection selection;
    std::vector<size_t> in_flow;
    for (size_t index = 0; index < forces_.size(); ++index) {
      if (!reaches(forces_[index].keys->emitters, emitter)) continue;
      kernels::Flow ignored;
      join(forces_[index].source.force, ignored) ? in_flow.push_back(index)
                                                 : selection.kicks.push_back(forces_[index].entry);
    }
    selection.flow = {flow_of(in_flow)};
    for (size_t index = 0; index < obstacles_.size(); ++index) {
      if (reaches(obstacles_[index].collider.emitters, emitter))
        selection.colliders.push_back(collider_of(index, radius));
    }
    return selection;
  }

  /// After every `select`. Returns the kernel that keeps the tables up to date.
  kernels::Animate upload_tables() {
    forces_on_device_ = arena_.upload_writable(force_table_.rows).data;
    colliders_on_device_ = arena_.upload_writable(collider_table_.rows).data;
    flows_on_device_ = arena_.upload_writable(flow_table_.rows).data;
    std::vector<kernels::AnimatedForce> forces;
    for (const SharedForce& force : forces_) {
      if (is_animated(force.entry)) forces.push_back({force.source, forces_on_device_ + force.entry / 2});
    }
    std::vector<kernels::AnimatedCollider> colliders;
    colliders.reserve(moving_colliders_.size());
    for (const auto& [entry, source] : moving_colliders_)
      colliders.push_back({source, colliders_on_device_ + entry / 2});
    std::vector<kernels::AnimatedFlow> flows;
    flows.reserve(changing_flows_.size());
    for (const auto& [entry, sources] : changing_flows_)
      flows.push_back({arena_.upload(sources), flows_on_device_ + entry / 2});
    return {arena_.upload(forces),
            arena_.upload(colliders),
            arena_.upload(flows),
            scene_.simulation.steps_per_second,
            nullptr,
            0};
  }

  /// After that.
  Environments::Entry upload(const Selection& selection) {
    const auto list_of = [&]<class T>(T* table, const List& list) {
      return kernels::StepList<T>{table, arena_.upload(list).data, static_cast<int>(list.size())};
    };
    std::vector<int> kind_ends(kernels::Force::Laws::kKinds);
    for (const uint32_t entry : selection.kicks) ++kind_ends[force_table_[entry].law.kind()];
    std::inclusive_scan(kind_ends.begin(), kind_ends.end(), kind_ends.begin());

    const auto is_confined = [&](uint32_t entry) { return force_table_[entry].falloff.confines(); };
    const kernels::ForceList kicks{list_of(forces_on_device_, selection.kicks), arena_.upload(kind_ends).data,
                                   std::ranges::count_if(selection.kicks, is_confined) > 1};
    const kernels::ColliderList colliders{list_of(colliders_on_device_, selection.colliders),
                                          tree_of(selection.colliders), pays_to_test_bounds(selection.colliders)};

    Environments::Entry result{
        {list_of(flows_on_device_, selection.flow), kicks, colliders}, {}, common_plan_of(selection), false};
    result.features.meshes = colliders.tree != nullptr;
    result.features.any_forces = result.plan == nullptr;
    result.features.any_colliders = selection.colliders.size() > 1;
    for (const uint32_t entry : selection.colliders) {
      result.features.any_colliders |= !collider_table_[entry].shape.holds<kernels::HalfSpace>() || is_animated(entry);
      result.features.meshes |= collider_table_[entry].mesh != nullptr;
    }
    for (const List* list : {&selection.flow, &selection.kicks, &selection.colliders})
      result.is_animated |= std::ranges::any_of(*list, is_animated);
    return result;
  }

 private:
  struct SharedForce {
    const Force* keys;
    kernels::ForceSource source;
    uint32_t entry;
  };

  uint32_t flow_of(const std::vector<size_t>& parts) {
    const auto [found, is_new] = flows_.try_emplace(parts);
    if (!is_new) return found->second;
    kernels::Flow flow;
    std::vector<kernels::ForceSource> sources;
    for (const size_t part : parts) join(sources.emplace_back(forces_[part].source).force, flow);
    const bool changes = std::ranges::any_of(parts, [&](size_t part) { return is_animated(forces_[part].entry); });
    found->second = flow_table_.add(
        kernels::StepFlow::of(flow, static_cast<float>(1 / scene_.simulation.steps_per_second)), changes);
    if (changes) changing_flows_.emplace_back(found->second, std::move(sources));
    return found->second;
  }

  uint32_t collider_of(size_t index, float radius) {
    const auto [found, is_new] = colliders_.try_emplace({index, radius});
    if (!is_new) return found->second;
    const Obstacle& obstacle = obstacles_[index];
    uint64_t* counts = obstacle.settles_on ? landings_.counts_of(*obstacle.settles_on) : nullptr;
    const kernels::ColliderSource source = lower_obstacle(arena_, trees_, obstacle, radius, counts);
    const bool moves = source.path.animated();
    found->second = collider_table_.add(moves ? source.collider : source.over(0, 1), moves);
    spans_[found->second] = span_of(obstacle.collider, source, 1 / scene_.simulation.steps_per_second);
    if (moves) moving_colliders_.emplace_back(found->second, source);
    return found->second;
  }

  const kernels::ColliderTree* tree_of(const List& colliders) {
    const auto [found, is_new] = collider_trees_.try_emplace(colliders);
    if (!is_new) return found->second;
    std::vector<ColliderSpan> spans;
    spans.reserve(colliders.size());
    for (const uint32_t entry : colliders) spans.push_back(spans_.at(entry));
    return found->second = upload_collider_tree(arena_, spans);
  }

  /// Finding the box round some chords costs about as much as testing them against one still collider.
  bool pays_to_test_bounds(const List& colliders) const {
    int tests_spared = 0;
    for (const uint32_t entry : colliders) {
      const kernels::ColliderSource source{collider_table_[entry], {}};
      if (is_animated(entry) ? source.reach() < kernels::kInfinity : source.collider.bounds.span() < kernels::kInfinity)
        tests_spared += is_animated(entry) ? 2 : 1;
    }
    // A warp still takes a test if any of its threads must.
    return tests_spared > (arena_.device().is_cuda() ? 3 : 1);
  }

  /// Null unless the forces are all common.
  std::shared_ptr<const kernels::CommonPlan> common_plan_of(const Selection& selection) const {
    bool fits = !is_animated(selection.flow.front());
    kernels::CommonPlan plan{};
    plan.flow = flow_table_[selection.flow.front()];
    for (int index = 0; index < std::ssize(selection.kicks); ++index) {
      const uint32_t entry = selection.kicks[index];
      fits &= !force_table_[entry].falloff.confines();
      force_table_[entry].law.visit([&]<class Law>(const Law& law) {
        if constexpr (kernels::kIsCommon<Law>) {
          kernels::CommonKick<Law>& kick = plan.kicks;
          // The common kicks come before the noise, so it must be so in the general pass too.
          fits &= kick.acts == 0 && !is_animated(entry) && plan.first_noise++ == index;
          kick = {law, 1};
        } else {
          fits &= std::is_same_v<Law, kernels::Noise>;
        }
      });
    }
    plan.planes = static_cast<int>(selection.colliders.size());
    if (plan.planes > 0) plan.plane = collider_table_[selection.colliders.front()];
    return fits ? std::make_shared<kernels::CommonPlan>(plan) : nullptr;
  }

  Arena& arena_;
  Trees& trees_;
  const Landings& landings_;
  const Scene& scene_;
  std::vector<Obstacle> obstacles_;
  std::vector<SharedForce> forces_;  // in order of kind
  std::map<std::vector<size_t>, uint32_t> flows_;
  std::map<std::pair<size_t, float>, uint32_t> colliders_;
  std::map<uint32_t, ColliderSpan> spans_;  // of each entry
  std::map<List, const kernels::ColliderTree*> collider_trees_;
  std::vector<std::pair<uint32_t, kernels::ColliderSource>> moving_colliders_;
  std::vector<std::pair<uint32_t, std::vector<kernels::ForceSource>>> changing_flows_;
  RowTable<kernels::Force> force_table_;
  RowTable<kernels::Collider> collider_table_;
  RowTable<kernels::StepFlow> flow_table_;
  kernels::Force* forces_on_device_ = nullptr;
  kernels::Collider* colliders_on_device_ = nullptr;
  kernels::StepFlow* flows_on_device_ = nullptr;
};

}  // namespace

Environments::Environments(Arena& arena, Trees& trees, const Landings& landings, const Scene& scene,
                           const Layout& layout) {
  Builder builder(arena, trees, landings, scene);
  std::map<Selection, Entry> distinct;
  std::vector<const Entry*> chosen;
  chosen.reserve(scene.emitters.size());
  for (size_t index = 0; index < scene.emitters.size(); ++index)
    chosen.push_back(&distinct[builder.select(scene.emitters[index], radius_of(scene, layout, index))]);

  animate_ = [kernel = builder.upload_tables()](kernels::Device& device, const kernels::Clock* clock, int steps) {
    kernels::Animate launch = kernel;
    launch.clock = clock;
    launch.steps = steps;
    device.for_each(int64_t{steps} * (kernel.forces.size + kernel.colliders.size + kernel.flows.size), launch);
  };
  for (auto& [selection, entry] : distinct) entry = builder.upload(selection);
  for (const Entry* entry : chosen) entries_.push_back(*entry);
}

size_t Environments::bytes_for(const Scene& scene, const Layout& layout) {
  const std::vector<Obstacle> obstacles = obstacles_of(scene);
  size_t collider_bytes = 0;
  for (const Obstacle& obstacle : obstacles) {
    const size_t keys = obstacle.collider.position.keys.size() + obstacle.collider.rotation.keys.size();
    collider_bytes += sizeof(kernels::Collider);
    if (keys == 0) continue;
    collider_bytes +=
        kAnimatedRows * sizeof(kernels::Collider) + sizeof(kernels::AnimatedCollider) + keys * sizeof(kernels::Key);
  }
  std::set<float> radii;
  for (size_t index = 0; index < scene.emitters.size(); ++index) radii.insert(radius_of(scene, layout, index));

  // Forces are few and small, so each is taken to be animated.
  size_t forces = scene.forces.size();
  for (const Force& force : scene.forces) {
    if (const auto* noise = std::get_if<Noise>(&force.kind)) forces += noise->octaves;
  }
  const auto is_selective = [](const auto& entry) { return entry.emitters.has_value(); };
  const bool trees_differ = std::ranges::any_of(obstacles, is_selective, &Obstacle::collider);
  const bool differ = trees_differ || std::ranges::any_of(scene.forces, is_selective);
  const size_t lists = differ ? scene.emitters.size() : radii.size();
  const size_t flows = std::min(lists, size_t{1} << std::min<size_t>(scene.forces.size(), 16));
  return radii.size() * collider_bytes + (trees_differ ? lists : radii.size()) * collider_tree_bytes(obstacles.size()) +
         forces * (kAnimatedRows * sizeof(kernels::Force) + sizeof(kernels::AnimatedForce)) +
         flows * kAnimatedRows * sizeof(kernels::StepFlow) + lists * (forces + obstacles.size()) * sizeof(uint32_t);
}

}  // namespace spindrift
