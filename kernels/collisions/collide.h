// Collision detection: sweeps each particle's chord (its straight path over a step) against the colliders, and resolves
// the earliest hit first.
#pragma once

#include "kernels/collisions/collider_list.h"
#include "kernels/collisions/respond.h"
#include "kernels/collisions/shell.h"

namespace spindrift::kernels {

template <class Real>
struct Chord {
  Vec3<Real> from;
  Vec3<Real> to;
};

template <class Real>
struct HitOf {
  TouchOf<Real> touch;
  Int<Real> collider;   // -1 for none
  Uint<Real> triangle;  // of a mesh
};
using Hit = HitOf<float>;

/// The collision stage for any list of colliders. Only with `Meshes` may the list have those, or a tree.
template <bool Events, bool Meshes>
struct Collide {
  ColliderList colliders;
  CollisionStep step;

  template <class Lanes>
  SPINDRIFT_PORTABLE void operator()(Packet<Lanes>& packet) const {
    auto near = map([](auto) { return false; }, packet.seconds);
    if (!has_tree()) {
      find_near(near, packet);
    } else if (!Lanes::kRunsInOrder || !find_near_in_tree(near, packet)) {
      each([](auto& flag, auto time) { flag = time > 0; }, near, packet.seconds);
    }
    for_colliding(near, packet, [&](auto& lanes) { this->resolve(lanes); });
  }

 private:
  SPINDRIFT_PORTABLE bool has_tree() const { return Meshes && colliders.tree != nullptr; }
  SPINDRIFT_PORTABLE static bool is_mesh(const Collider& collider) { return Meshes && collider.mesh != nullptr; }

  /// Calls `test(shape, carried)` with the collider posed at the end of the step. `carried` shifts a chord by the
  /// collider's own motion, so that the sweep sees their relative motion.
  SPINDRIFT_PORTABLE void against(const Collider& collider, auto test) const {
    collider.shape.visit([&](const auto& shape) {
      if (!collider.surface.moves)
        return test(shape, [](auto chord, auto /*seconds*/, const auto& /*life*/) { return chord; });
      test(shape, [&pose = collider.pose, now = step](auto chord, auto seconds, const auto& life) {
        const auto idle = lesser(now.moment.idle_steps(life), 1.0F) * now.step_seconds;
        return decltype(chord){mul_add(pose.velocity_at(chord.from), seconds + idle, chord.from),
                               mul_add(pose.velocity_at(chord.to), idle, chord.to)};
      });
    });
  }

  SPINDRIFT_PORTABLE static Box bounds_of_chords(const auto& packet) {
    return bounds_of(packet.seconds, packet.starts, packet.particles).with_rounding();
  }

  SPINDRIFT_PORTABLE void find_near(auto& near, const auto& packet) const {
    const Box chords = colliders.tests_bounds ? bounds_of_chords(packet) : Box{};
    for (int index = 0; index < colliders.size; ++index) {
      if (!colliders.tests_bounds || colliders[index].may_meet(chords)) flag_near(colliders[index], near, packet);
    }
  }

  /// Gives up if the packet is among many colliders, since its lanes then do better to search for themselves.
  SPINDRIFT_PORTABLE bool find_near_in_tree(auto& near, const auto& packet) const {
    constexpr int kMostTried = 6;
    const ColliderTree& tree = *colliders.tree;
    const Box chords = bounds_of_chords(packet);
    const Box bent = chords.bent(tree.bend);
    uint32_t found[kMostTried + 1];
    int count = 0;
    tree.tree.walk([&](uint32_t node) { return bent.meets(tree.tree.boxes[node]); },
                   [&](uint32_t item) {
                     if (colliders[tree.members[item]].may_meet(chords)) found[count++] = tree.members[item];
                     return count <= kMostTried;
                   });
    if (count > kMostTried) return false;
    while (count > 0) flag_near(colliders[found[--count]], near, packet);
    return true;
  }

  SPINDRIFT_PORTABLE void flag_near(const Collider& collider, auto& near, const auto& packet) const {
    against(collider, [&](const auto shape, auto carried) {
      each_of_first(
          packet.used,
          [=]<class Real>(auto& flag, const auto& particle, const auto& life, Real time, const auto& start) {
            const Chord<Real> chord = carried(Chord<Real>{start.position, particle.position}, time, life);
            flag |= shape.is_near(chord.from, chord.to) & (time > 0);
          },
          near, packet.particles, packet.lives, packet.seconds, packet.starts);
    });
  }

  template <class Real>
  SPINDRIFT_PORTABLE void resolve(Colliding<Real>& lanes) const {
    for (int impacts = 0;; ++impacts) {
      const HitOf<Real> hit = find_hit(lanes, impacts == 0);
      Int<Real> pending = hit.collider;
      if (!any(pending >= 0) || impacts == kMaxImpacts) {
        if constexpr (Events) finish_trails(step, lanes);
        if (any(pending >= 0)) wait_out_step(lanes, hit);
        return;
      }
      // Only lanes that hit something take part in the next iteration, so no lane's result depends on its neighbours.
      lanes.flight.seconds = choose(pending >= 0, lanes.flight.seconds, 0);
      do {
        const int index = highest_lane(pending);
        const Bool<Real> struck = pending == index;
        pending = choose(struck, -1, pending);
        const Collider& collider = colliders[index];
        const Bounce bounce{collider.surface,
                            collider.pose,
                            collider.extent,
                            step.step_seconds,
                            colliders.size > 1 || is_mesh(collider),
                            is_mesh(collider)};
        respond<Events>(step, bounce, struck, hit.touch, lanes);
        if (is_mesh(collider) && collider.mesh->landings != nullptr && step.moment.counts())
          one_by_one(
              struck, [&](uint32_t triangle) { atomic_add(collider.mesh->landings[triangle], 1); }, hit.triangle);
      } while (any(pending >= 0));
    }
  }

  /// A particle that has run out of impacts stays at the last. On a mesh it rides along, or that would pass through it.
  template <class Real>
  SPINDRIFT_PORTABLE void wait_out_step(Colliding<Real>& lanes, const HitOf<Real>& hit) const {
    const FlightOf<Real> flight = lanes.flight;
    const ParticleOf<Real> waiting{flight.from, mul_add(flight.acceleration, -flight.seconds, lanes.particle.velocity)};
    lanes.particle = choose(hit.collider >= 0, waiting, lanes.particle);
    if constexpr (Meshes) {
      one_by_one(
          hit.collider >= 0,
          [&](Particle& particle, const Life& life, float chord_seconds, int index) {
            if (is_mesh(colliders[index]))
              particle.position = MeshShell::ride(colliders[index], particle.position, span_of(life, chord_seconds));
          },
          lanes.particle, std::as_const(lanes.life), flight.chord_seconds, hit.collider);
    }
  }

  SPINDRIFT_PORTABLE StepSpan span_of(const Life& life, float chord_seconds) const {
    const float idle = lesser(step.moment.idle_steps(life), 1.0F);
    return {idle + chord_seconds / step.step_seconds, idle};
  }

  template <class Real>
  SPINDRIFT_PORTABLE HitOf<Real> find_hit(const Colliding<Real>& lanes, bool is_first) const {
    HitOf<Real> first{{kInfinity, vec3(0), 0}, -1, 0};
    for_each_candidate(lanes, [&](int index, Bool<Real> may_hit) {
      const auto keep = [&](Bool<Real> is_near, const HitOf<Real>& found) {
        Bool<Real> is_sooner = found.touch.fraction < first.touch.fraction;
        if (has_tree()) is_sooner |= (found.touch.fraction == first.touch.fraction) & (index < first.collider);
        first = choose(is_near & is_sooner, found, first);
      };
      const Collider& collider = colliders[index];
      Bool<Real> is_near = may_hit;
      if (is_first || !is_mesh(collider)) {
        this->against(collider, [&](const auto& shape, auto carried) {
          const Chord<Real> chord =
              carried(Chord<Real>{lanes.flight.from, lanes.particle.position}, lanes.flight.seconds, lanes.life);
          is_near &= shape.is_near(chord.from, chord.to);
          if (!is_mesh(collider) && any(is_near)) keep(is_near, {shape.sweep(chord.from, chord.to), index, 0});
        });
      }
      if constexpr (Meshes) {
        if (!is_mesh(collider)) return;
        // A mesh's sweep follows its turning more closely than the tests that cull it. So each lane takes those tests
        // for itself, and whether a neighbour passed them cannot matter.
        is_near &= collider.may_meet(lanes.bounds());
        keep(is_near, this->sweep_mesh(index, is_near, lanes));
      }
    });
    return first;
  }

  /// Calls `visit(index, may_hit)` for each collider that a lane may hit. With a tree they come in any order.
  template <class Real>
  SPINDRIFT_PORTABLE void for_each_candidate(const Colliding<Real>& lanes, auto visit) const {
    const Bool<Real> flies = lanes.flies();
    if constexpr (Meshes) {
      // A short list is a tree of one leaf, so that there is one copy of `visit`.
      const ColliderTree tree =
          has_tree() ? *colliders.tree : ColliderTree{{nullptr, static_cast<uint32_t>(colliders.size)}, nullptr, 0};
      BoxOf<Real> chord{};
      BoxOf<Real> bent{};
      if (has_tree()) {
        chord = lanes.bounds();
        bent = chord.bent(tree.bend);
      }
      tree.tree.walk([&](uint32_t node) { return !has_tree() || any(flies & bent.meets(tree.tree.boxes[node])); },
                     [&](uint32_t item) {
                       const int index = static_cast<int>(has_tree() ? tree.members[item] : item);
                       Bool<Real> may_hit = flies;
                       if (has_tree()) may_hit &= colliders[index].may_meet(chord);
                       if (any(may_hit)) visit(index, may_hit);
                       return true;
                     });
    } else {
      for (int index = 0; index < colliders.size; ++index) visit(index, flies);
    }
  }

  template <class Real>
  SPINDRIFT_PORTABLE HitOf<Real> sweep_mesh(int index, Bool<Real> may_hit, const Colliding<Real>& lanes) const {
    const Collider& collider = colliders[index];
    const Chord<Real> chord{lanes.flight.from, lanes.particle.position};
    const Real chord_seconds = lanes.flight.chord_seconds;
    HitOf<Real> hits{{kInfinity, vec3(0), 0}, index, 0};
    one_by_one(
        may_hit,
        [&](Hit& hit, const Chord<float>& own, const Life& life, float seconds) {
          const TriangleTree::Hit found = collider.mesh->sweep(collider, own.from, own.to, span_of(life, seconds));
          hit = {found.touch, index, found.triangle};
        },
        hits, chord, std::as_const(lanes.life), chord_seconds);
    return hits;
  }
};

}  // namespace spindrift::kernels
