// The fused pass: births, steps, deaths and draw records for one chunk, with one read and one write of it.
//
// A chunk is worked through in packets, which stay in registers on the GPU and in L1 on the CPU for however many steps
// the pass has. Survivors are packed to the front in place, so they keep their order.
#pragma once

#include "kernels/emission/birth.h"
#include "kernels/looks/rows.h"
#include "kernels/steppers/chunk_schedule.h"
#include "kernels/steppers/features.h"
#include "kernels/steppers/step.h"

namespace spindrift::kernels {

template <class Lanes, class Schedule, class Uses, class Output>
class ChunkPass {
 public:
  SPINDRIFT_PORTABLE ChunkPass(const Emitter& emitter, const CommonPlan* common, Column* columns, Schedule& schedule,
                               const Output& output)
      : emitter_(emitter),
        common_(common),
        columns_(columns),
        schedule_(schedule),
        header_(schedule.header),
        range_(schedule.range),
        output_(output) {}

  /// The caller must already have called `Lanes::request` for the chunk's first packet.
  SPINDRIFT_PORTABLE void run() {
    while (range_.slots >= 0) {
      Tally tally;
      for (int first = 0; first < range_.slots; first += Lanes::kWidth) run_packet(first, tally);
      if (range_.shows && output_.wanted())
        output_.template finish<Lanes>(schedule_.batch, tally.kept > 0 ? range_.slots : 0);
      Lanes::once([&] { schedule_.finish_range(tally); });
      if (range_.slots > 0) Lanes::template request<Schedule::kColumnsRead>(columns_, 0, header_.used);
    }
  }

 private:
  using Real = typename Lanes::Real;

  static constexpr bool kIsDense = Schedule::kIsDense;
  static constexpr bool kEvents = Uses::kHas.events;
  static constexpr bool kMeshes = Uses::kHas.meshes;
  static constexpr int kFirstAttribute = kIsDense ? kDenseColumns : kRingColumns;

  SPINDRIFT_PORTABLE void run_packet(int first, Tally& tally) {
    Packet<Lanes> packet;
    packet.used = lesser(range_.slots - first, Lanes::kWidth);
    load(first, packet);
    const bool has_births = range_.births > 0 && first + Lanes::kWidth > header_.used;
    if (has_births) [[unlikely]]
      start_newborns(first, packet, tally);
    sample_lifetimes(packet);
    if (counts_collisions()) {
      each([](auto& counts, auto stored) { counts.collisions = stored; }, packet.events,
           attribute_of(emitter_.events.collisions_column, first));
    }
    take_steps(has_births, packet);
    find_survivors(packet);

    const auto packing = Lanes::pack(packet.alive, tally.kept);
    if (range_.shows) copy_attributes_to_rows(first);
    if (range_.stores) {
      const bool moved = has_births || packing.end() != lesser(first + Lanes::kWidth, range_.slots);
      store(first, packing, packet, moved);
      tally.rewritten += moved ? packing.end() - tally.kept : 0;
    }
    const bool any_alive = packing.end() > std::exchange(tally.kept, packing.end());
    if (range_.shows && output_.wanted()) show({first, range_.slots}, any_alive, packet);
  }

  /// Until `sample_lifetimes`, a lifetime is 0 for a particle and minus infinity for an empty lane.
  SPINDRIFT_PORTABLE void load(int first, Packet<Lanes>& packet) const {
    typename Lanes::template Of<uint32_t> tags;
    typename Lanes::template Of<uint32_t> birth_steps;
    const Column* next = columns_ + (kEvents ? emitter_.pool.columns : kRingColumns);
    if constexpr (kIsDense) {
      Lanes::take(columns_, next, first, header_.used, packet.particles, tags, birth_steps, packet.blocks);
    } else {
      Lanes::take(columns_, next, first, header_.used, packet.particles, tags);
    }
    if constexpr (kEvents) Lanes::fetch_ahead(next + kFirstAttribute, emitter_.pool.columns - kFirstAttribute, first);
    each(
        [header = header_](auto& life, auto slot, const auto& particle, auto tag) {
          const auto present = (slot < header.used) & !is_vacant(particle);
          life = {tag, header.birth_step_in(tag), choose(present, 0, -kInfinity)};
        },
        packet.lives, Lanes::slots(first), std::as_const(packet.particles), tags);
    if (has_wide_births()) {
      if constexpr (!kIsDense) birth_steps = Lanes::template load<uint32_t>(columns_ + kBirthStepColumn, first);
      each([](auto& life, auto step) { life.birth_step = step; }, packet.lives, birth_steps);
    }
    if constexpr (kEvents || kMeshes) set_id_blocks(packet);
  }

  SPINDRIFT_PORTABLE bool has_wide_births() const { return kIsDense || header_.has_wide_births; }
  SPINDRIFT_PORTABLE bool counts_collisions() const { return kEvents && emitter_.events.most_collisions > 0; }

  /// In a ring, all of a chunk's lanes have one block of ids.
  SPINDRIFT_PORTABLE void set_id_blocks(Packet<Lanes>& packet) const {
    if constexpr (!kIsDense)
      each([own = IdBlock::of(schedule_.first_id())](auto& block) { block = {own.low, own.high}; }, packet.blocks);
  }

  /// A function from a lane's block and its index in that to its random numbers.
  SPINDRIFT_PORTABLE auto random_finder() const {
    if constexpr (kIsDense) {
      return [key = emitter_.key](const auto& block, auto index) { return RandomOf<Real>(key, block.id_at(index)); };
    } else {
      return [first = schedule_.random](const auto& /*block*/, auto index) { return RandomOf<Real>(first, index); };
    }
  }

  SPINDRIFT_PORTABLE void start_newborns(int first, Packet<Lanes>& packet, Tally& tally) const {
    each(
        [used = static_cast<int>(header_.used), births = range_.births, first_birth = range_.first_birth](auto& birth,
                                                                                                          auto slot) {
          birth = {choose((slot >= used) & (slot < used + births), 1, 0), convert<uint32_t>(first_birth + slot - used),
                   0, 0};
        },
        packet.births, Lanes::slots(first));
    const bool is_child = kIsDense && emitter_.source != nullptr;
    set_id_blocks(packet);
    if constexpr (kIsDense) {
      is_child ? fetch_children(*emitter_.source, schedule_.first_birth, packet)
               : number_births(schedule_.first_birth, packet);
    }
    if (!is_child) time_births(emitter_.schedule, end_of(range_.from) + 1, range_.end.tick(), packet);
    each([find = random_finder()](auto& random, const auto& block,
                                  const auto& birth) { random = find(block, birth.index); },
         packet.randoms, std::as_const(packet.blocks), std::as_const(packet.births));
    Lanes::call(
        GiveBirth<compiles_in<Lanes>(kMeshes)>{emitter_.births, schedule_.state, emitter_.step_seconds, is_child},
        packet);
    if constexpr (kIsDense) tally.born = Lanes::pack(are_due(packet.births), tally.born).end();
    if (!has_wide_births()) {
      each([first_step =
                header_.first_step](auto& life) { life.tag |= (life.birth_step - first_step) << Life::kDelayShift; },
           packet.lives);
    }
  }

  /// Gives each particle its random numbers and its lifetime, and drops those that die too early to affect the result.
  SPINDRIFT_PORTABLE void sample_lifetimes(Packet<Lanes>& packet) const {
    each(
        [find = random_finder(), needed = range_.needed, lifetimes = emitter_.lifetime, whole = emitter_.step_seconds](
            auto& life, auto& random, Real& seconds, const auto& block) {
          random = find(block, life.index());
          life.lifetime += lifetimes.at(random.uniform(RandomStream::lifetime));
          const Bool<Real> matters = life.left_after(needed) > 0;
          life.lifetime = choose(matters, life.lifetime, -kInfinity);
          seconds = choose(matters, whole, 0);
        },
        packet.lives, packet.randoms, packet.seconds, std::as_const(packet.blocks));
  }

  SPINDRIFT_PORTABLE void take_steps(bool has_births, Packet<Lanes>& packet) const {
    bool has_deaths = false;
    if constexpr (kEvents) {
      if (emitter_.stops_at_death) {
        has_deaths = Lanes::vote(map(
            [end = range_.end](const auto& life) { return life.present() & !end.outlived_by(life); }, packet.lives));
      }
    }
    const Steps steps{emitter_,         kEvents ? &emitter_.events : nullptr,
                      range_.end,       range_.steps,
                      range_.first_row, has_births || has_deaths || !range_.end.is_whole(),
                      has_deaths};
    if constexpr (Uses::kHas.any_forces) {
      Lanes::call(GeneralSteps<compiles_in<Lanes>(kEvents), compiles_in<Lanes>(kMeshes)>{steps}, packet);
    } else {
      Lanes::call(CommonSteps<Uses::kHas.any_colliders, compiles_in<Lanes>(kEvents)>{steps, *common_}, packet);
    }
  }

  SPINDRIFT_PORTABLE void find_survivors(Packet<Lanes>& packet) const {
    const auto escaped = map(
        [end = range_.end](auto& alive, const auto& particle, const auto& life) {
          alive = end.outlived_by(life);
          return life.present() & !is_finite(particle);
        },
        packet.alive, std::as_const(packet.particles), std::as_const(packet.lives));
    one_by_one(
        escaped,
        [&](bool& alive) {
          alive = false;
          if (range_.stores) atomic_add(schedule_.state.totals.escaped, 1);
        },
        packet.alive);
  }

  /// Loads an attribute's column as it was before the pass. Newborns get the default.
  SPINDRIFT_PORTABLE auto attribute_of(int column, int first) const {
    return map([used = static_cast<int>(header_.used), initial = emitter_.pool.defaults[column - kFirstAttribute]](
                   auto slot, auto stored) { return choose(slot < used, stored, initial); },
               Lanes::slots(first), Lanes::template load<uint32_t>(columns_ + column, first));
  }

  SPINDRIFT_PORTABLE void store(int first, const auto& packing, const Packet<Lanes>& packet, bool moved) const {
    packing.store(columns_, packet.particles);
    const int counter = counts_collisions() ? emitter_.events.collisions_column : -1;
    if (counter >= 0)
      packing.store(columns_ + counter, map([](const auto& counts) { return counts.collisions; }, packet.events));
    if (!moved) return;
    packing.store(columns_ + kTagColumn, map([](const auto& life) { return life.tag; }, packet.lives));
    if (has_wide_births())
      packing.store(columns_ + kBirthStepColumn, map([](const auto& life) { return life.birth_step; }, packet.lives));
    if constexpr (kIsDense) packing.store(columns_ + kBlockColumn, packet.blocks);
    if constexpr (kEvents) {
      for (int column = kFirstAttribute; column < emitter_.pool.columns; ++column) {
        if (column == counter) continue;
        const auto values = attribute_of(column, first);
        Lanes::converge();  // every lane has read its slot before another lane writes over it
        packing.store(columns_ + column, values);
      }
    }
  }

  SPINDRIFT_PORTABLE void copy_attributes_to_rows(int first) const {
    if constexpr (requires { output_.rows; }) {
      for (int column = kWordsIn<Row>; column < output_.rows.width; ++column) {
        Lanes::in_place(first).store(output_.rows.of(schedule_.batch) + column,
                                     attribute_of(kFirstAttribute + column - kWordsIn<Row>, first));
      }
    }
  }

  SPINDRIFT_PORTABLE void show(PacketRange slots, bool any_alive, Packet<Lanes>& packet) const {
    Showing showing{emitter_.style, range_.end, schedule_.batch, slots, any_alive};
    if constexpr (kIsDense) {
      const uint64_t end_id = emitter_.root->born_by_shown * emitter_.descendants;
      output_.write_ranks(showing, emitter_.end_rank - end_id, packet);
    } else {
      showing.first_id = static_cast<uint32_t>(schedule_.first_id());
    }
    output_.template write<kMeshes>(showing, packet);
  }

  const Emitter& emitter_;
  const CommonPlan* common_;
  Column* columns_;
  Schedule& schedule_;
  const ChunkHeader& header_;
  const StepRange& range_;
  const Output& output_;
};

}  // namespace spindrift::kernels
