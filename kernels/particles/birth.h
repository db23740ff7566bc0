// Starts particles, each at its own time and at the place where its emitter or parent then was.
#pragma once

#include "kernels/particles/features.h"
#include "kernels/particles/moment.h"

namespace spindrift::kernels {

/// A lane's part in a round of births.
struct Birth {
  int due;
  uint32_t index;
  uint32_t time_low;  // in halves, which vectorise beside the other words
  int32_t time_high;

  SPINDRIFT_PORTABLE Tick time() const { return Tick{time_high} << 32 | time_low; }
  SPINDRIFT_PORTABLE void set_time(Tick tick) {
    time_low = static_cast<uint32_t>(tick);
    time_high = static_cast<int32_t>(tick >> 32);
  }
};

SPINDRIFT_PORTABLE auto are_due(const auto& births) {
  return map([](const Birth& birth) { return birth.due; }, births);
}

/// Times the births of ids that are due from `earliest` to `latest`.
SPINDRIFT_PORTABLE void time_births(const Site& site, Tick earliest, Tick latest, auto& births) {
  const Schedule& schedule = site.emitter.schedule;
  const int64_t first_id = site.chunk_number * kChunkSize;
  if (schedule.bursts.size == 0 && schedule.stream.steady()) {
    each([=, start = schedule.stream.knots[0]](
             Birth& birth) { birth.set_time(Stream::steady_time_of(start, first_id + birth.index)); },
         births);
    return;
  }
  one_by_one(
      are_due(births),
      [&](Birth& birth) { birth.set_time(schedule.time_of(first_id + birth.index, earliest, latest)); }, births);
}

/// A function from a child's index in its chunk to its event's entry in the parent's log.
SPINDRIFT_PORTABLE auto event_finder(const Site& site) {
  const EventLog& log = site.emitter.source;
  const int64_t first_id = site.chunk_number * kChunkSize;
  const int64_t entries = int64_t{log.parent_ring} * kChunkSize * log.max_events;
  return
      [first = first_id / log.children % entries, skipped = static_cast<uint32_t>(first_id % log.children),
       children = static_cast<uint32_t>(log.children)](uint32_t index) { return first + (skipped + index) / children; };
}

/// Leaves due the children whose events are after one time and up to another.
SPINDRIFT_PORTABLE void time_children(const Site& site, Tick after, Tick until, auto& births) {
  const auto event_of = event_finder(site);
  one_by_one(
      are_due(births),
      [&](Birth& birth) {
        const Tick time = site.emitter.source.times[event_of(birth.index)];
        birth.set_time(time);
        birth.due = time > after && time <= until;
      },
      births);
}

/// Takes points of a mesh at rest to where its black hole has them. One that it has no hold of is not born.
SPINDRIFT_PORTABLE void shed(const Site& site, auto& births, auto& spots, auto& particles) {
  const Launch& launch = site.emitter.launch;
  one_by_one(
      are_due(births),
      [&](Birth& birth, Spot& spot, Particle& particle) {
        const Step row = step_holding(birth.time()) - site.progress.from - 1;
        const Shedding::Scrap scrap =
            launch.shedding->scrap_at(spot.position, spot.outward, row, Life::born(0, birth.time()).lead());
        birth.due = scrap.is_loose;
        spot.outward = scrap.outward;
        particle = {scrap.position,
                    mul_add(scrap.step_travel, launch.inherit_velocity / site.emitter.step_seconds, particle.velocity)};
      },
      births, spots, particles);
}

/// Position and velocity in the emitter's own frame.
template <Features Uses>
SPINDRIFT_PORTABLE auto launch_locally(const Site& site, auto& births) {
  const Launch& launch = site.emitter.launch;
  const Dice dice = site.dice;
  auto spots = map([](const Birth&) { return Spot{}; }, births);
  launch.shape.visit([&]<class Kind>(const Kind shape) {
    if constexpr (Uses == Features::family || !std::is_same_v<Kind, PointsShape>) {
      each([=, first_id = site.chunk_number * kChunkSize](
               Spot& spot, const Birth& birth) { spot = shape.pick({dice, first_id, birth.index}); },
           spots, births);
    }
  });
  auto particles = map(
      [=, velocity = launch.velocity](const Spot& spot, const Birth& birth) {
        const auto roll = [&](int axis) { return dice.roll(birth.index, Attribute::velocity, axis); };
        return Particle{spot.position, velocity.low + velocity.width * vec3(roll(0), roll(1), roll(2))};
      },
      spots, births);
  if (launch.spread_cap > 0) {
    each(
        [=, cap = launch.spread_cap](Particle& particle, const Birth& birth) {
          particle.velocity = scatter(particle.velocity, cap, dice.roll(birth.index, Attribute::spread),
                                      dice.roll(birth.index, Attribute::spread, 1));
        },
        particles, births);
  }
  if constexpr (Uses == Features::family) {
    if (launch.shedding != nullptr) shed(site, births, spots, particles);
  }
  if (launch.radial_speed.low != 0 || launch.radial_speed.width != 0) {
    each(
        [=, speed = launch.radial_speed](Particle& particle, const Spot& spot, const Birth& birth) {
          const float outward = speed.at(dice.roll(birth.index, Attribute::radial_speed));
          particle.velocity = mul_add(direction_of(spot.outward), outward, particle.velocity);
        },
        particles, spots, births);
  }
  return particles;
}

SPINDRIFT_PORTABLE Particle into_world(const Particle& local, const Pose& pose) {
  return {pose.position + pose.rotation.turn(local.position), pose.rotation.turn(local.velocity)};
}

SPINDRIFT_SELDOM Particle into_world_at(Particle local, const Emitter& emitter, Tick time) {
  const Pose pose = emitter.launch.path.at(emitter.seconds_at(time));
  Particle particle = into_world(local, pose);
  particle.velocity = mul_add(pose.velocity_at(particle.position), emitter.launch.inherit_velocity, particle.velocity);
  return particle;
}

/// Fills the lanes that are due, and leaves the rest as they are.
template <Features Uses>
SPINDRIFT_PORTABLE void give_birth(const Site& site, auto& births, auto& particles, auto& lives) {
  const Emitter& emitter = site.emitter;
  auto newborns = launch_locally<Uses>(site, births);
  const auto due = are_due(births);
  if (emitter.launch.path.animated()) {
    one_by_one(
        due, [&](Particle& newborn, const Birth& birth) { newborn = into_world_at(newborn, emitter, birth.time()); },
        newborns, births);
  } else {
    each([pose = emitter.launch.pose](Particle& newborn) { newborn = into_world(newborn, pose); }, newborns);
  }
  if (emitter.has_parent()) {
    const auto event_of = event_finder(site);
    one_by_one(
        due,
        [&](Particle& newborn, const Birth& birth) {
          const Particle parent = emitter.source.states[event_of(birth.index)];
          newborn.position += parent.position;
          newborn.velocity = mul_add(parent.velocity, emitter.launch.inherit_velocity, newborn.velocity);
        },
        newborns, births);
  }
  each(
      [](Particle& particle, Life& life, const Particle& newborn, const Birth& birth) {
        // Adding zero turns -0 into +0 now. A step of no length would do so only in some batchings.
        const Particle clean{newborn.position + 0.0F, newborn.velocity + 0.0F};
        particle = choose(birth.due != 0, clean, particle);
        life = choose(birth.due != 0, Life::born(birth.index, birth.time()), life);
      },
      particles, lives, newborns, births);
}

}  // namespace spindrift::kernels
