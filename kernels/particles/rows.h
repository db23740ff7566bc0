// Particles in full precision, for export and for checkpoints.
#pragma once

#include "kernels/particles/looks.h"

namespace spindrift::kernels {

struct Row {
  Particle particle;
  Life life;
  Look look;
};

struct RowBatch {
  int64_t first_id;
  int count;
  alignas(128) Plane planes[sizeof(Row) / sizeof(uint32_t)];
};

struct WriteRows {
  RowBatch* batches;
  int64_t first_batch = 0;  // that `batches` starts at

  SPINDRIFT_PORTABLE static bool wanted() { return true; }
  template <class Lanes>
  SPINDRIFT_PORTABLE void finish(const Site& site, int64_t batch, int count) const {
    if (!Lanes::leads()) return;
    batches[batch - first_batch].first_id = site.chunk_number * kChunkSize;
    batches[batch - first_batch].count = count;
  }

  /// A slot with no particle gets a life that is not `present`.
  template <class Lanes>
  SPINDRIFT_PORTABLE void write(const Site& site, Moment moment, int64_t batch, Tile tile, const auto& particles,
                                const auto& lives, const auto& alive) const {
    const auto make_row = [](const Particle& particle, const Life& life, const Look& look) {
      return Row{particle, life, look};
    };
    auto rows = Stylist(site, moment).map_looks(make_row, particles, lives);
    each([](Row& row, int stays) { row.life.lifetime = stays != 0 ? row.life.lifetime : 0; }, rows, alive);
    Lanes::in_place(tile.first).store(batches[batch - first_batch].planes, rows);  // cached, since it is read at once
  }
};

}  // namespace spindrift::kernels
