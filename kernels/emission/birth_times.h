// Gives the lanes that are due their ids and exact times of birth: from an emitter's schedule, or from its parent's
// events.
#pragma once

#include <utility>

#include "kernels/emission/schedule.h"
#include "kernels/storage/events.h"
#include "kernels/storage/packet.h"

namespace spindrift::kernels {

SPINDRIFT_PORTABLE auto are_due(const auto& births) {
  return map([](const auto& birth) { return birth.due != 0; }, births);
}

/// Times the births of lanes that have their ids, and are due from `earliest` to `latest`.
SPINDRIFT_PORTABLE void time_births(const Schedule& schedule, Tick earliest, Tick latest, auto& packet) {
  const auto id_of = [](const Birth& birth, IdBlock block) { return static_cast<int64_t>(block.id_at(birth.index)); };
  if (schedule.is_steady()) {
    one_by_one(
        are_due(packet.births),
        [=, start = schedule.stream.knots[0]](Birth& birth, IdBlock block) {
          birth.set_time(Stream::steady_time_of(start, id_of(birth, block)));
        },
        packet.births, std::as_const(packet.blocks));
    return;
  }
  Schedule::Run run{0, 0};  // a thread's lanes come in order of id
  one_by_one(
      are_due(packet.births),
      [&](Birth& birth, IdBlock block) {
        if (id_of(birth, block) >= run.end_id) run = schedule.birth_of(id_of(birth, block), earliest, latest);
        birth.set_time(run.time);
      },
      packet.births, std::as_const(packet.blocks));
}

/// Numbers the births of a dense pool. Each lane that is due has in `index` how far its id is past `first_id`.
SPINDRIFT_PORTABLE void number_births(uint64_t first_id, auto& packet) {
  each(
      [first_id]<class Real>(BirthOf<Real>& birth, IdBlockOf<Real>& block) {
        const auto id = first_id + convert<uint64_t>(birth.index);
        block = choose(birth.due != 0, IdBlockOf<Real>::of(id), block);
        birth.index = convert<uint32_t>(id) & (kChunkSize - 1);
      },
      packet.births, packet.blocks);
}

/// The same for children, which are counted through the queue from `first`. It also times them, and fetches their
/// parents.
SPINDRIFT_PORTABLE void fetch_children(const EventQueue& queue, uint64_t first, auto& packet) {
  const auto children = static_cast<uint32_t>(queue.children);
  const ParentEvent* events = queue.events + (children == 1 ? first : first / children);
  const auto skipped = children == 1 ? 0 : static_cast<uint32_t>(first % children);
  one_by_one(
      are_due(packet.births),
      [=](Birth& birth, IdBlock& block, Particle& parent) {
        const uint32_t place = (skipped + birth.index) / children;
        const ParentEvent event = events[place];
        const uint64_t id = event.number * children + (skipped + birth.index - place * children);
        block = IdBlock::of(id);
        birth.index = static_cast<uint32_t>(id % kChunkSize);
        birth.set_time(event.time);
        parent = event.state;
      },
      packet.births, packet.blocks, packet.starts);
}

}  // namespace spindrift::kernels
