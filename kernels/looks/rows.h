// Particles in full precision, for export.
#pragma once

#include "kernels/looks/outputs.h"

namespace spindrift::kernels {

/// A slot with no particle has a life that is not `present`.
struct Row {
  Particle particle;
  Life life;
  IdBlock block;
  Look look;
};

/// For each chunk: a column for each word of a Row, and then those of the emitter's other attributes.
struct RowBatches {
  static constexpr int kLifeColumn = kWordsIn<Particle>;
  static constexpr int kBlockColumn = kLifeColumn + kWordsIn<Life>;
  static constexpr int kLookColumn = kBlockColumn + kWordsIn<IdBlock>;

  Column* columns = nullptr;
  int* counts = nullptr;
  int width = 0;            // columns for each batch
  int64_t first_batch = 0;  // the batch that `columns` and `counts` start at

  SPINDRIFT_PORTABLE Column* of(int64_t batch) const { return columns + (batch - first_batch) * width; }
};

/// The output of the pass variant with every feature: draw records, or rows for export. DescribeRows fills in the rows'
/// looks afterwards, which spares the pass a second copy of that code.
struct WriteRecordsOrRows : WriteRecords {
  RowBatches rows{};

  SPINDRIFT_PORTABLE bool wanted() const { return WriteRecords::wanted() || rows.columns != nullptr; }

  template <bool Meshes, class Lanes>
  SPINDRIFT_PORTABLE void write(const Showing& showing, Packet<Lanes>& packet) const {
    if (rows.columns == nullptr) return WriteRecords::write<Meshes>(showing, packet);
    const auto place = Lanes::in_place(showing.range.first);
    Column* columns = rows.of(showing.batch);
    each([](auto& life, auto alive) { life.lifetime = choose(alive, life.lifetime, 0); }, packet.lives, packet.alive);
    place.store(columns, packet.particles);
    place.store(columns + RowBatches::kLifeColumn, packet.lives);
    place.store(columns + RowBatches::kBlockColumn, packet.blocks);
  }

  template <class Lanes>
  SPINDRIFT_PORTABLE void finish(int64_t batch, int slots) const {
    if (rows.columns == nullptr) return WriteRecords::finish<Lanes>(batch, slots);
    if (Lanes::leads()) rows.counts[batch - rows.first_batch] = slots;
  }
};

/// Fills in the Look of each row. One item for each batch.
struct DescribeRows {
  static constexpr int kLanes = 1;
  static constexpr int kRegisters = 96;

  RowBatches rows;
  Style style;
  uint64_t key;
  Moment moment;

  template <class Lanes>
  SPINDRIFT_PORTABLE void operator()(Lanes /*lanes*/, int item) const {
    Column* columns = rows.of(rows.first_batch + item);
    for (int first = 0; first < rows.counts[item]; first += Lanes::kWidth) {
      Packet<Lanes> packet;
      packet.particles = Lanes::template load<Particle>(columns, first);
      packet.lives = Lanes::template load<Life>(columns + RowBatches::kLifeColumn, first);
      packet.blocks = Lanes::template load<IdBlock>(columns + RowBatches::kBlockColumn, first);
      packet.randoms = map(
          [emitter = key](const auto& life, const auto& block) {
            return RandomOf<typename Lanes::Real>(emitter, block.id_at(life.index()));
          },
          packet.lives, packet.blocks);
      const auto keep_look = [](const auto&, const auto&, const auto& look) { return look; };
      Lanes::in_place(first).store(columns + RowBatches::kLookColumn,
                                   Looks<true>(style, moment).map_looks(keep_look, packet));
    }
  }
};

}  // namespace spindrift::kernels
