// The fused pass: births, steps, deaths and draw records for one chunk, with one read and one write of it.
//
// A chunk is worked through in tiles, which stay in registers on the GPU and in L1 on the CPU for however
// many steps the pass has. Survivors are packed to the front in place, so their order is that of their ids.
// A sub-emitter's particles arrive in any order, so each of those keeps the slot of its id.
#pragma once

#include "kernels/particles/birth.h"
#include "kernels/particles/itinerary.h"
#include "kernels/particles/step.h"

namespace spindrift::kernels {

template <class Lanes, Features Uses, class Output>
class ChunkPass {
 public:
  SPINDRIFT_PORTABLE ChunkPass(const Emitter& emitter, const CommonPlan* common, Chunk& chunk, Itinerary& way,
                               const Output& output)
      : emitter_(emitter),
        common_(common),
        chunk_(chunk),
        way_(way),
        header_(way.header),
        leg_(way.leg),
        output_(output) {}

  SPINDRIFT_PORTABLE void run() {
    while (leg_.slots >= 0) {
      Tally tally;
      for (int first = 0; first < leg_.slots; first += Lanes::kWidth) run_tile(first, tally);
      if (leg_.shows && output_.wanted())
        output_.template finish<Lanes>(site(), way_.batch, tally.kept > 0 ? leg_.slots : 0);
      Lanes::once([&] { way_.finish_leg(tally); });
      if (leg_.slots > 0) Lanes::ask_for(chunk_, 0, header_.used);
    }
  }

 private:
  SPINDRIFT_PORTABLE bool is_child() const { return Uses == Features::family && emitter_.has_parent(); }
  SPINDRIFT_PORTABLE bool keeps_slots() const {
    return is_child() || (Uses == Features::family && emitter_.has_contacts);
  }
  SPINDRIFT_PORTABLE Site site() const {
    const Paint* paint = Uses == Features::family ? emitter_.launch.paint : nullptr;
    return {emitter_, way_.progress, header_.number, way_.place, way_.dice, paint};
  }

  SPINDRIFT_PORTABLE void run_tile(int first, Tally& tally) {
    const int used = header_.used;
    typename Lanes::template Of<Particle> particles;
    typename Lanes::template Of<uint32_t> tags;
    Lanes::take(chunk_, first, used, particles, tags);
    auto lives = lives_of(particles, tags, first);
    bool has_births = false;
    if (leg_.births > 0 && (keeps_slots() || first + Lanes::kWidth > used)) [[unlikely]] {
      has_births = start_newborns(first, particles, lives);
    }
    auto seconds = settle_lifetimes(lives);

    if (!keeps_slots() || any(map([](float time) { return int{time > 0}; }, seconds))) {
      take_steps(leg_.ragged || has_births, particles, lives, seconds);
    }

    const auto alive = find_survivors(particles, lives);
    const auto packing = Lanes::pack(alive, tally.kept);
    if (leg_.stores && is_child()) {
      each([](Particle& particle, int stays) { particle.position.x = stays != 0 ? particle.position.x : kVacant; },
           particles, alive);
      store(Lanes::in_place(first), particles, lives, has_births);
    } else if (leg_.stores) {
      const bool moved = has_births || packing.end() != lesser(first + Lanes::kWidth, leg_.slots);
      store(packing, particles, lives, moved);
      tally.rewritten += moved ? packing.end() - tally.kept : 0;
    }
    const Tile tile{first, leg_.slots, packing.end() - tally.kept};
    tally.kept = packing.end();
    if (leg_.shows && output_.wanted())
      output_.template write<Lanes>(site(), leg_.end, way_.batch, tile, particles, lives, alive);
  }

  SPINDRIFT_PORTABLE void take_steps(bool ragged, auto&... lanes) const {
    const auto for_each_step = [&](auto step) {
      const StepPlan* plan = leg_.plans;
      for (int left = leg_.steps - 1; left >= 0; --left, plan += leg_.plan_stride) {
        step(*plan, Moment{leg_.end.step - left, leg_.end.short_ticks});
      }
    };
    if constexpr (launches_alone(Uses)) {
      const auto steps = [&](auto is_ragged) {
        for_each_step([&](const StepPlan& plan, Moment moment) {
          common_step<Uses>(site(), *common_, plan, moment, is_ragged, lanes...);
        });
      };
      if constexpr (Uses == Features::obstacles) {
        steps(ragged);  // one copy of the colliders is enough
      } else if (ragged) [[unlikely]] {
        steps(std::true_type{});
      } else {
        steps(std::false_type{});
      }
    } else {
      for_each_step(
          [&](const StepPlan& plan, Moment moment) { Stepper<Uses>{site()}(plan, moment, ragged, lanes...); });
    }
  }

  /// Lifetimes come later: for now each is 0 for a lane with a particle, and minus infinity for the rest.
  SPINDRIFT_PORTABLE auto lives_of(const auto& particles, const auto& tags, int first) const {
    auto lives = map(
        [header = header_](int slot, const Particle& particle, uint32_t tag) {
          const bool present = (slot < header.used) & !is_vacant(particle);
          return Life{tag, header.birth_step_in(tag), present ? 0 : -kInfinity};
        },
        Lanes::slots(first), particles, tags);
    if (header_.drawn_out) {
      each([](Life& life, uint32_t step) { life.birth_step = step; }, lives,
           Lanes::template load<uint32_t>(chunk_.birth_steps, first));
    }
    return lives;
  }

  SPINDRIFT_PORTABLE bool start_newborns(int first, auto& particles, auto& lives) const {
    const int used = keeps_slots() ? leg_.first_birth : header_.used;
    auto births = map(
        [used, leg = leg_](int slot) {
          return Birth{(slot >= used) & (slot < used + leg.births),
                       static_cast<uint32_t>(leg.first_birth + slot - used), 0, 0};
        },
        Lanes::slots(first));
    if (is_child()) {
      time_children(site(), end_of(leg_.from), leg_.end.tick(), births);
      const int count = Lanes::pack(are_due(births), 0).end();
      if (count == 0) return false;
      Progress& progress = way_.progress;
      if (Lanes::leads())
        add_to_total(leg_.end.is_whole() ? progress.children_born : progress.children_previewed, count);
    } else {
      time_births(site(), end_of(leg_.from) + 1, leg_.end.tick(), births);
    }
    give_birth<Uses>(site(), births, particles, lives);
    if (!header_.drawn_out) {
      each([first_step =
                header_.first_step](Life& life) { life.tag |= (life.birth_step - first_step) << Life::kDelayShift; },
           lives);
    }
    return true;
  }

  /// Gives each particle its lifetime, lets go of those that no longer matter, and returns each lane's step.
  SPINDRIFT_PORTABLE auto settle_lifetimes(auto& lives) const {
    return map(
        [needed = leg_.needed, range = emitter_.lifetime, dice = way_.dice, whole = emitter_.step_seconds](Life& life) {
          life.lifetime += range.at(dice.roll(life.index(), Attribute::lifetime));
          const bool matters = life.left_after(needed) > 0;
          life.lifetime = matters ? life.lifetime : -kInfinity;
          return matters ? whole : 0;
        },
        lives);
  }

  SPINDRIFT_PORTABLE auto find_survivors(const auto& particles, const auto& lives) const {
    auto alive = map([end = leg_.end](const Life& life) { return int{end.outlived_by(life)}; }, lives);
    const auto escaped =
        map([=](const Particle& particle, const Life& life) { return life.present() & !is_finite(particle); },
            particles, lives);
    one_by_one(
        escaped,
        [&](int& stays) {
          stays = 0;
          if (leg_.stores) add_to_total(way_.progress.escaped, 1);
        },
        alive);
    return alive;
  }

  SPINDRIFT_PORTABLE void store(const auto& packing, const auto& particles, const auto& lives, bool moved) const {
    packing.store(chunk_.particles, particles);
    if (!moved) return;
    packing.store(chunk_.tags, map([](const Life& life) { return life.tag; }, lives));
    if (header_.drawn_out)
      packing.store(chunk_.birth_steps, map([](const Life& life) { return life.birth_step; }, lives));
  }

  const Emitter& emitter_;
  const CommonPlan* common_;
  Chunk& chunk_;
  Itinerary& way_;
  const ChunkHeader& header_;
  const Leg& leg_;
  const Output& output_;
};

}  // namespace spindrift::kernels
