// When each particle of an emitter is born. A stream and any bursts merge into one order, and both
// directions (time to count, id to time) are computed directly, so no earlier births need stepping through.
#pragma once

#include "kernels/maths/clock.h"

namespace spindrift::kernels {

/// Births at a rate that is linear between knots. Birth k falls where the rate's integral passes k.
/// Times are in ticks, and rates in births a tick.
struct Stream {
  struct Knot {
    double time;
    double births;  // the integral of the rate up to here
    double rate;
    double slope;
    double interval;  // 1 / rate
  };

  Span<const Knot> knots;  // from the start; a loop has one more, at the end of the first period
  bool loops = false;
  int64_t total = 0;

  SPINDRIFT_PORTABLE bool steady() const { return knots.size == 1; }

  SPINDRIFT_PORTABLE static Tick steady_time_of(const Knot& start, int64_t birth) {
    return nearest_tick(fma(static_cast<double>(birth), start.interval, start.time));
  }

  SPINDRIFT_SELDOM Tick time_of(int64_t birth) const {
    if (birth >= total) return kNever;
    if (steady()) return steady_time_of(knots[0], birth);
    const double periods = loops ? floor(static_cast<double>(birth) / knots.back().births) : 0;
    const double target = static_cast<double>(birth) - periods * knots.back().births;
    const Knot& knot = knots[knots.last_that([target](const Knot& other) { return other.births <= target; })];
    const double left = target - knot.births;
    const double rate = sqrt(greater(knot.rate * knot.rate + 2 * knot.slope * left, 0.0));
    return nearest_tick(periods * period() + knot.time + (left > 0 ? 2 * left / (knot.rate + rate) : 0));
  }

  SPINDRIFT_PORTABLE double integral(double time) const {
    const double periods = loops ? floor((time - knots[0].time) / period()) : 0;
    time -= periods * period();
    const Knot& knot = knots[knots.last_that([time](const Knot& other) { return other.time <= time; })];
    const double elapsed = time - knot.time;
    return periods * knots.back().births + knot.births + elapsed * (knot.rate + knot.slope * elapsed / 2);
  }

  SPINDRIFT_PORTABLE int64_t born_by(Tick tick) const {
    if (total == 0 || static_cast<double>(tick) + 0.5 < knots[0].time) return 0;
    auto count =
        static_cast<int64_t>(clamped(integral(static_cast<double>(tick) + 0.5) + 1, 0.0, static_cast<double>(total)));
    // The estimate can be one out, and the two directions must agree exactly.
    while (count > 0 && time_of(count - 1) > tick) --count;
    while (time_of(count) <= tick) ++count;
    return count;
  }

 private:
  SPINDRIFT_PORTABLE double period() const { return knots.back().time - knots[0].time; }
};

struct Burst {
  double time;   // ticks
  double every;  // ticks
  int64_t rounds;
  int64_t count;

  SPINDRIFT_PORTABLE Tick time_of(int64_t round) const {
    return round < rounds ? nearest_tick(time + static_cast<double>(round) * every) : kNever;
  }
  SPINDRIFT_PORTABLE int64_t rounds_by(Tick tick) const {
    if (rounds == 1) return time_of(0) <= tick ? 1 : 0;
    auto done = static_cast<int64_t>(
        clamped((static_cast<double>(tick) + 0.5 - time) / every + 1, 0.0, static_cast<double>(rounds)));
    while (done > 0 && time_of(done - 1) > tick) --done;
    while (time_of(done) <= tick) ++done;
    return done;
  }
};

/// A burst that happens once. `first_id` to `end_id` covers every birth at its tick, not only its own.
struct SingleBurst {
  Tick time;
  int64_t total;  // births in this and all earlier single bursts
  int64_t first_id;
  int64_t end_id;
};

struct Schedule {
  /// Ids that are born at one tick.
  struct Run {
    Tick time;
    int64_t end_id;
  };

  Stream stream;
  Span<const SingleBurst> singles;  // in order of time, so that any number of them is searched quickly
  Span<const Burst> repeating;
  int64_t total = 0;

  SPINDRIFT_PORTABLE bool is_steady() const { return singles.size + repeating.size == 0 && stream.steady(); }

  SPINDRIFT_SELDOM int64_t born_in_bursts_by(Tick tick) const {
    int64_t count = 0;
    if (singles.size > 0 && singles[0].time <= tick)
      count = singles[singles.last_that([tick](const SingleBurst& burst) { return burst.time <= tick; })].total;
    for (const Burst& burst : repeating) count += burst.rounds_by(tick) * burst.count;
    return count;
  }

  /// Births up to and including `tick`.
  SPINDRIFT_SELDOM int64_t born_by(Tick tick) const { return stream.born_by(tick) + born_in_bursts_by(tick); }

  /// When `id` is born. The caller must know that to be between `earliest` and `latest`.
  SPINDRIFT_SELDOM Run birth_of(int64_t id, Tick earliest, Tick latest) const {
    if (repeating.size == 0) {
      if (singles.size == 0 || id < singles[0].first_id) return {stream.time_of(id), id + 1};
      const SingleBurst& last =
          singles[singles.last_that([id](const SingleBurst& burst) { return burst.first_id <= id; })];
      return id < last.end_id ? Run{last.time, last.end_id} : Run{stream.time_of(id - last.total), id + 1};
    }
    while (earliest < latest) {
      const int64_t before = born_in_bursts_by(earliest - 1);
      if (before == born_in_bursts_by(latest)) return {stream.time_of(id - before), id + 1};
      const Tick middle = earliest + (latest - earliest) / 2;
      if (born_by(middle) > id) {
        latest = middle;
      } else {
        earliest = middle + 1;
      }
    }
    return {earliest, born_by(earliest)};
  }
};

}  // namespace spindrift::kernels
