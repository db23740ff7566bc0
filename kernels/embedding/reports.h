// Turns the log that a sub-emitter would be born from into a list for the caller.
#pragma once

#include "kernels/contacts/grid.h"
#include "kernels/particles/program.h"

namespace spindrift::kernels {

struct Report {
  double time;
  uint64_t id;
  Particle state;
  uint32_t trigger;
};

/// Moves the events of a pass's whole steps from a log to a list. One item for each slot of the emitter's ring.
struct GatherReports {
  const Emitter* emitter;
  const Progress* progress;
  EventLog log;
  Report* list;
  uint32_t* happened;
  uint32_t capacity;

  SPINDRIFT_PORTABLE void operator()(int64_t slot) const {
    const auto place = static_cast<int>(slot / kChunkSize);
    if (log.latest_passes[place] <= progress->from) return;
    const int64_t id =
        (progress->newest_chunk - progress->chunks_back(place, emitter->ring)) * kChunkSize + slot % kChunkSize;
    for (int64_t entry = slot * log.max_events; entry < (slot + 1) * log.max_events; ++entry) {
      const Tick time = log.times[entry];
      if (time <= end_of(progress->from) || time > end_of(progress->to)) continue;
      log.times[entry] = -kNever;
      const uint32_t number = take_number(*happened);
      if (number >= capacity) continue;
      list[number] = {emitter->seconds_at(time), static_cast<uint64_t>(id), log.states[entry],
                      static_cast<uint32_t>(log.trigger)};
    }
  }
};

}  // namespace spindrift::kernels
