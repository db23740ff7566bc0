#include "host/emission/timetable.h"

#include <algorithm>
#include <cmath>

namespace spindrift {
namespace {

using kernels::Tick;

/// The end of the clock. Far beyond it all births clamp to one tick, and counting them would never end.
constexpr Tick kLastTick = (kernels::kMaxSteps + 2) * kernels::kTicksPerStep;
constexpr double kForever = std::numeric_limits<double>::infinity();

/// A stretch of the rate's curve, in seconds.
struct Piece {
  double start;
  double end;
  double rate;  // at the start
  double slope;
};

/// The curve's pieces from `start` on; for a loop, enough of them for one period.
std::vector<Piece> pieces_of(const Animated<double>& rate, double start, double period) {
  const Curve<double>& keys = rate.keys;
  if (keys.empty()) return {{start, kForever, rate.value, 0}};
  std::vector<Piece> pieces;
  const auto add_period = [&](double shift) {
    for (size_t index = 1; index < keys.size(); ++index) {
      const auto& [from, from_rate] = keys[index - 1];
      const auto& [to, to_rate] = keys[index];
      if (to > from) pieces.push_back({from + shift, to + shift, from_rate, (to_rate - from_rate) / (to - from)});
    }
  };
  if (period > 0) {
    const double periods = std::floor((start - keys.front().at) / period);
    add_period(periods * period);
    add_period((periods + 1) * period);
  } else {
    pieces.push_back({start, keys.front().at, keys.front().value, 0});
    add_period(0);
    pieces.push_back({keys.back().at, kForever, keys.back().value, 0});
  }
  return pieces;
}

double last_round(const kernels::Burst& burst) {
  return burst.time + static_cast<double>(burst.rounds - 1) * burst.every;
}

}  // namespace

Timetable::Timetable(const Emitter& emitter, double steps_per_second) : can_fire_(emitter.capacity > 0) {
  const double ticks_per_second = steps_per_second * kernels::kTicksPerStep;
  add_stream(emitter, ticks_per_second);
  total_ = stream_total_;
  for (const Burst& burst : emitter.bursts) {
    if (burst.count == 0) continue;
    const double most_rounds = std::ceil(static_cast<double>(kEndless) / static_cast<double>(burst.count));
    const auto rounds = static_cast<int64_t>(std::min(burst.repeat.value_or(burst.every ? kForever : 1), most_rounds));
    bursts_.push_back({(burst.time - emitter.prewarm) * ticks_per_second, burst.every.value_or(1) * ticks_per_second,
                       rounds, burst.count});
    total_ = std::min(total_ + rounds * burst.count, kEndless);
  }
  index_bursts();
}

void Timetable::index_bursts() {
  constexpr int64_t kMostRoundsListed = 64;
  for (const kernels::Burst& burst : bursts_) {
    if (burst.rounds > kMostRoundsListed) {
      repeating_.push_back(burst);
      continue;
    }
    for (int64_t round = 0; round < burst.rounds; ++round)
      singles_.push_back({burst.time_of(round), burst.count, 0, 0});
  }
  if (can_fire_) repeating_.insert(repeating_.end(), kFiredBursts, {0, 1, 0, 0});

  std::erase_if(singles_, [](const kernels::SingleBurst& burst) { return burst.time > kLastTick; });
  std::ranges::sort(singles_, {}, &kernels::SingleBurst::time);
  const kernels::Stream stream = schedule().stream;
  int64_t before = 0;
  for (kernels::SingleBurst& burst : singles_) {
    burst.first_id = before + stream.born_by(burst.time - 1);
    burst.total = before += burst.total;
    burst.end_id = burst.total + stream.born_by(burst.time);
  }
}

void Timetable::add_stream(const Emitter& emitter, double ticks_per_second) {
  const Animated<double>& rate = emitter.rate;
  const double period = rate.loop && !rate.keys.empty() ? rate.keys.back().at - rate.keys.front().at : 0;
  const double end = period > 0 ? emitter.start + period : kForever;
  const auto ticks = [&](double seconds) { return (seconds - emitter.prewarm) * ticks_per_second; };
  loops_ = period > 0;

  double births = 0;
  for (const Piece& piece : pieces_of(rate, emitter.start, period)) {
    const double from = std::max(piece.start, emitter.start);
    const double seconds = std::min(piece.end, end) - from;
    if (seconds <= 0) continue;
    const double first_rate = piece.rate + piece.slope * (from - piece.start);
    knots_.push_back({ticks(from), births, first_rate / ticks_per_second,
                      piece.slope / ticks_per_second / ticks_per_second, ticks_per_second / first_rate});
    if (std::isfinite(seconds)) births += seconds * (first_rate + piece.slope * seconds / 2);
  }
  if (loops_) knots_.push_back({ticks(end), births, 0, 0, 0});

  const bool goes_on = loops_ ? births > 0 : knots_.back().rate > 0;
  // An integral of exactly 100 is 100 births, whichever way it was rounded.
  const double bounded = std::min(std::ceil(births * (1 - 1e-12)), static_cast<double>(kEndless));
  stream_total_ = goes_on ? kEndless : static_cast<int64_t>(bounded);
  if (emitter.stop && std::isfinite(*emitter.stop)) {
    stream_total_ = schedule().stream.born_by(kernels::nearest_tick(ticks(*emitter.stop)) - 1);
  }
}

kernels::Schedule Timetable::schedule() const {
  return {{{knots_.data(), static_cast<int>(knots_.size())}, loops_, stream_total_},
          {singles_.data(), static_cast<int>(singles_.size())},
          {repeating_.data(), static_cast<int>(repeating_.size())},
          can_fire_ ? kEndless : total_};
}

kernels::Schedule Timetable::upload(Arena& arena) const {
  kernels::Schedule copy = schedule();
  copy.stream.knots = arena.upload(knots_);
  copy.singles = arena.upload(singles_);
  copy.repeating = arena.upload(repeating_);
  return copy;
}

Tick Timetable::next_birth(Tick tick) const {
  const kernels::Stream stream = schedule().stream;
  Tick next = stream.time_of(stream.born_by(tick));
  for (const kernels::Burst& burst : repeating_) next = std::min(next, burst.time_of(burst.rounds_by(tick)));
  const auto single = std::ranges::upper_bound(singles_, tick, {}, &kernels::SingleBurst::time);
  return single != singles_.end() ? std::min(next, single->time) : next;
}

double Timetable::births_in_busy_stretch(double ticks) const {
  const auto count_by = [this](double time) { return born_by(std::min(kernels::nearest_tick(time), kLastTick)); };
  int64_t most = 0;
  const auto try_around = [&](double time) {
    most = std::max({most, count_by(time + ticks) - count_by(time - 1), count_by(time) - count_by(time - ticks)});
  };
  for (const kernels::Stream::Knot& knot : knots_) try_around(knot.time);
  for (const kernels::Burst& burst : bursts_) try_around(burst.time);
  return static_cast<double>(most);
}

double Timetable::most_births_within(double ticks) const {
  double peak_rate = 0;
  for (size_t index = 0; index < knots_.size(); ++index) {
    const double length = index + 1 < knots_.size() ? knots_[index + 1].time - knots_[index].time : 0;
    peak_rate = std::max({peak_rate, knots_[index].rate, knots_[index].rate + knots_[index].slope * length});
  }
  double streamed = peak_rate > 0 ? peak_rate * ticks + 2 : 0;
  if (loops_)
    streamed = std::min(streamed, std::ceil(ticks / (knots_.back().time - knots_[0].time)) * knots_.back().births + 2);

  // The maximum falls at the start of some burst, together with the earlier bursts that are still within the window.
  double in_bursts = 0;
  for (const kernels::Burst& latest : bursts_) {
    double sum = 0;
    for (const kernels::Burst& burst : bursts_) {
      if (burst.time > latest.time || last_round(burst) + ticks < latest.time) continue;
      sum += static_cast<double>(burst.count) *
             std::min(static_cast<double>(burst.rounds), std::floor(ticks / burst.every) + 1);
    }
    in_bursts = std::max(in_bursts, sum);
  }
  return std::min(std::min(streamed, static_cast<double>(stream_total_)) + in_bursts, static_cast<double>(total_));
}

}  // namespace spindrift
