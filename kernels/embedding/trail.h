// A value that the caller moves. It is an ordinary track whose keys are rewritten at each advance, so births
// between steps and swept collisions are as exact as with keys from a file.
#pragma once

#include "kernels/maths/track.h"

namespace spindrift::kernels {

/// Where the value has been at each frame since the last whole step, which may yet be flown again.
struct Trail {
  static constexpr int kKeys = 16;

  Key keys[kKeys];
  int count;  // the rest go on at the last speed, for the remainder of a step that is partly shown
  vec3 wanted;

  SPINDRIFT_PORTABLE void hold_still() {
    for (Key& key : keys) key = {0, wanted};
    count = 1;
  }

  /// Arrives at `until`. What was before `since` is no longer needed.
  SPINDRIFT_PORTABLE void reach(double since, double until, double step_seconds) {
    const Key last = keys[count - 1];
    const double seconds = until - last.time;
    if (seconds <= 0 && wanted == last.value) return;

    int stale = 0;
    while (stale + 1 < count && keys[stale + 1].time <= since) ++stale;
    count = lesser(count - stale, kKeys - 2);  // too many frames in a step cut a corner
    for (int index = 0; index < count; ++index) keys[index] = keys[index + stale];

    const Key arrival{greater(until, last.time), wanted};
    const vec3 onward = seconds > 0 ? (wanted - last.value) * static_cast<float>(step_seconds / seconds) : vec3(0);
    keys[count++] = arrival;
    for (int index = count; index < kKeys; ++index) keys[index] = {arrival.time + step_seconds, wanted + onward};
  }
};

}  // namespace spindrift::kernels
