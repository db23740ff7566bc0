#pragma once

#include "host/program/layout.h"
#include "kernels/particles/rows.h"
#include "kernels/words.h"
#include "spindrift/simulation.h"

namespace spindrift {

/// Calls `take(id, row)` for each particle of an emitter, in the order of id.
template <class Take>
void for_each_row(const kernels::RowBatch* batches, const EmitterLayout& emitter, Take take) {
  for (const kernels::RowBatch& batch : std::span(batches + emitter.first_batch, emitter.ring)) {
    for (int slot = 0; slot < batch.count; ++slot) {
      const auto row = kernels::from_words<kernels::Row>([&](int word) { return batch.planes[word][slot]; });
      if (row.life.present()) take(batch.first_id + row.life.index(), row);
    }
  }
}

/// From the kernels' steps and turns to the scene's seconds and degrees.
inline ParticleState state_of(int emitter, uint64_t id, const kernels::Row& row, double steps_per_second) {
  const auto seconds = [&](float steps) { return static_cast<float>(steps / steps_per_second); };
  const kernels::Look& look = row.look;
  return {emitter,
          id,
          row.particle.position,
          row.particle.velocity,
          seconds(look.age),
          seconds(row.life.lifetime),
          look.size,
          look.angle * 360,
          look.color,
          look.frames.frame,
          look.frames.next_frame,
          look.frames.blend};
}

}  // namespace spindrift
