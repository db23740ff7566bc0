// A value that the caller moves. It is an ordinary track whose keys are rewritten at each advance, so births
// between steps and swept collisions are as exact as with keys from a file.
#pragma once

#include "kernels/maths/track.h"

namespace spindrift::kernels {

/// A handle's keys: one for each frame since the last whole step, because the step in progress will be simulated again.
struct HandleKeys {
  static constexpr int kKeys = 16;

  Key keys[kKeys];
  int count;  // keys past this extrapolate at the last speed, to cover the rest of a partly shown step
  vec3 wanted;

  SPINDRIFT_PORTABLE void hold_still() {
    for (Key& key : keys) key = {0, wanted};
    count = 1;
  }

  /// Adds a key that reaches `wanted` at time `until`, and drops keys that only matter before `since`.
  SPINDRIFT_PORTABLE void reach(double since, double until, double step_seconds) {
    const Key last = keys[count - 1];
    const double seconds = until - last.time;
    if (seconds <= 0 && wanted == last.value) return;

    int stale = 0;
    while (stale + 1 < count && keys[stale + 1].time <= since) ++stale;
    count = lesser(count - stale, kKeys - 2);  // with too many frames in a step, the last key is replaced
    for (int index = 0; index < count; ++index) keys[index] = keys[index + stale];

    const Key arrival{greater(until, last.time), wanted};
    const vec3 onward = seconds > 0 ? (wanted - last.value) * static_cast<float>(step_seconds / seconds) : vec3(0);
    keys[count++] = arrival;
    for (int index = count; index < kKeys; ++index) keys[index] = {arrival.time + step_seconds, wanted + onward};
  }
};

}  // namespace spindrift::kernels
