// Finds the sprites that are in view, and lists them in the order of their records.
#pragma once

#include "kernels/rendering/sprite_order.h"
#include "kernels/rendering/sums.h"
#include "kernels/simulation/depth_order.h"

namespace spindrift::kernels {

struct SpriteSource {
  Batches batches;
  Ranks ranks;
  Camera camera;
  const SpriteSetup* setups;
  const uint16_t* emitters;  // of each batch
  Column* kept;              // for each batch, the slots that go on the list
  uint32_t* counts;          // kept slots in each batch; after a scan, where they start on the list

  /// `read_axes` loads each lane's vec3 from the planes that it is given, and is called only if they are needed.
  SPINDRIFT_PORTABLE auto place(int batch, const SpriteSetup& setup, const auto& records, auto read_axes) const {
    if (setup.align == SpriteSetup::Align::camera)
      return map([view = camera, setup](const auto& record) { return view.place(record, setup); }, records);
    return map([view = camera, setup](const auto& record, const auto& axis) { return view.place(record, axis, setup); },
               records, read_axes(batches.planes_of(batch) + kAxisPlane));
  }
};

/// Culls the records and counts the sprites that are left. If `sums` has memory, small sprites are drawn into it here
/// instead. One item for each batch.
struct CullSprites {
  static constexpr int kLanes = 1;
  static constexpr int kRegisters = 96;

  SpriteSource source;
  Sums sums;
  Shader shader;

  template <class Lanes>
  SPINDRIFT_PORTABLE void operator()(Lanes /*lanes*/, int batch) const {
    const auto slots = static_cast<int>(source.batches.count(batch));
    int kept = 0;
    const uint64_t first_rank =
        source.ranks.columns != nullptr ? source.ranks.first_ranks[batch] : uint64_t{kChunkSize} * batch;
    auto next_number = static_cast<int>(first_rank % (1 << 30));
    for (int first = 0; first < slots; first += Lanes::kWidth) {
      const SpriteSetup& setup = source.setups[source.emitters[batch]];
      const auto records = Lanes::template load<DrawRecord>(source.batches.planes_of(batch), first);
      const auto sprites = source.place(
          batch, setup, records, [first](const Column* planes) { return Lanes::template load<vec3>(planes, first); });
      auto left = map([slots](const auto& sprite, auto slot) { return (slot < slots) & (sprite.pixels.x > 0); },
                      sprites, Lanes::slots(first));
      if (sums.words != nullptr) {
        // Each sprite's rounding is dithered by a number that does not depend on where its record lies.
        const auto numbers = first_rank == Ranks::kWritten
                                 ? Lanes::template load<int>(source.ranks.columns + batch * source.ranks.words, first)
                                 : number_lanes<Lanes>(left, next_number);
        if (setup.mean.w >= 0) add_dots<Lanes>(sprites, records, numbers, setup, left);
        if (setup.brightest * sums.quanta < Sums::kMostQuanta) add_small<Lanes>(sprites, records, numbers, left);
      }
      const auto packing = Lanes::pack(left, kept);
      if (packing.end() > kept) packing.store(source.kept + batch, Lanes::slots(first));
      kept = packing.end();
    }
    if (Lanes::leads()) source.counts[batch] = kept;
  }

 private:
  /// Numbers the flagged lanes consecutively. Slot indices would not do, since the gaps depend on earlier frames.
  template <class Lanes>
  SPINDRIFT_PORTABLE static auto number_lanes(const auto& flags, int& next) {
#ifdef __CUDACC__
    const auto packing = Lanes::pack(flags, next);
    next = packing.end();
    return packing.slots;
#else
    auto numbers = Lanes::slots(0);
    one_by_one(flags, [&](int& number) { number = next++; }, numbers);
    return numbers;
#endif
  }

  /// Clears the lanes that pass `test` from `left`, and returns their flags.
  SPINDRIFT_PORTABLE static auto take_out(auto& left, const auto& values, auto test) {
    return map(
        [test](auto& is_left, const auto& value) {
          const auto taken = is_left & test(value);
          is_left &= !taken;
          return taken;
        },
        left, values);
  }

  template <class Lanes>
  SPINDRIFT_PORTABLE void add_dots(const auto& sprites, const auto& records, const auto& numbers,
                                   const SpriteSetup& setup, auto& left) const {
    using Real = typename Lanes::Real;
    const auto dots = map(
        [totals = sums, setup](const auto& sprite, const auto& record, auto number) {
          const auto share = [&](int place) {
            return float_from_small(record.color >> 8 * place & 0xFFU) * (1 / 255.0F);
          };
          const Vec4<Real> color(share(0) * share(0), share(1) * share(1), share(2) * share(2), share(3));
          return totals.dot_of<Real>(sprite.centre, sprite.distance, convert<uint32_t>(number), sprite.pixels,
                                     color * setup.peak_color, setup);
        },
        sprites, records, numbers);
    const auto flags = take_out(left, dots, [](const auto& dot) { return dot.fits(); });
    if (Lanes::vote(flags))
      sums.add_dots<Lanes>(flags, dots, source.camera.size, shader.mesh_distances, setup.sharpness, 0);
  }

  template <class Lanes>
  SPINDRIFT_PORTABLE void add_small(const auto& sprites, const auto& records, const auto& numbers, auto& left) const {
    // Larger sprites are faster in the tiled rasteriser, above all on a CPU, where it shades several pixels at once.
    constexpr float kMostPixels = Lanes::kRunsInOrder ? 1 : 3;
    const auto flags = take_out(
        left, sprites, [](const auto& sprite) { return greater(sprite.pixels.x, sprite.pixels.y) <= kMostPixels; });
    one_by_one(
        flags,
        [this](const Placed& placed, const DrawRecord& record, int number) {
          sums.add_sprite(sprite_of(placed, record), number, shader, source.camera.size);
        },
        sprites, records, numbers);
  }
};

/// Writes the list of kept sprites, and the first word of their sort keys unless `keys` is null. One item for each
/// batch.
struct ListSprites {
  static constexpr int kLanes = 1;
  static constexpr int kRegisters = 64;

  SpriteSource source;
  Sprite* sprites;
  uint32_t* origins;  // the slot of each, over all batches; null if the sprites need no sorting by rank
  uint32_t* keys;
  uint32_t* places;
  bool places_by_rank;  // as PlaceSortKeys does
  /// If not 0, the keys are padded to the slots of this many batches, so that the host can sort without their count.
  int padded_batches;

  template <class Lanes>
  SPINDRIFT_PORTABLE void operator()(Lanes /*lanes*/, int batch) const {
    const uint32_t start = source.counts[batch];
    const auto count = static_cast<int>(source.counts[batch + 1] - start);
    for (int first = 0; first < count; first += Lanes::kWidth) {
      const auto entries = Lanes::slots(first);
      const auto is_entry = map([count](auto entry) { return entry < count; }, entries);
      const auto slots = Lanes::template load<uint32_t>(source.kept + batch, first);
      const auto gather = [&]<class T>(T, const Column* planes) {
        typename Lanes::template Of<T> values{};
        one_by_one(
            is_entry,
            [planes](T& value, uint32_t slot) { value = from_words<T>([&](int word) { return planes[word][slot]; }); },
            values, slots);
        return values;
      };
      const auto records = gather(DrawRecord{}, source.batches.planes_of(batch));
      const auto placed = source.place(batch, source.setups[source.emitters[batch]], records,
                                       [&](const Column* planes) { return gather(vec3{}, planes); });
      one_by_one(
          is_entry,
          [&](int entry, uint32_t slot, const Placed& own, const DrawRecord& record) {
            add(start + entry, batch, slot, sprite_of(own, record));
          },
          entries, slots, placed, records);
    }
    if (padded_batches > 0) pad<Lanes>(source.counts[padded_batches] + batch * kChunkSize - start, kChunkSize - count);
  }

 private:
  SPINDRIFT_PORTABLE void add(uint32_t place, int batch, uint32_t slot, const Sprite& sprite) const {
    sprites[place] = sprite;
    if (keys == nullptr) return;
    if (origins != nullptr) origins[place] = static_cast<uint32_t>(batch) * kChunkSize + slot;
    const uint64_t entry = places_by_rank ? source.ranks.of(batch, slot) : place;
    keys[entry] =
        origins != nullptr ? rank_word(source.ranks, origins[place], kLowRankWord) : depth_key(sprite.distance);
    places[entry] = place;
  }

  template <class Lanes>
  SPINDRIFT_PORTABLE void pad(uint32_t start, int count) const {
    for (int first = 0; first < count; first += Lanes::kWidth) {
      const auto entries = Lanes::slots(first);
      one_by_one(
          map([count](auto entry) { return entry < count; }, entries),
          [&](int entry) { keys[start + entry] = places[start + entry] = kUnseen; }, entries);
    }
  }
};

/// Writes the next word of each entry's sort key, once they are sorted by the earlier words. One item for each entry.
struct MakeLaterSortKeys {
  const Sprite* sprites;
  Ranks ranks;
  const uint32_t* origins;
  int word;
  uint32_t* keys;
  const uint32_t* places;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    const uint32_t place = places[item];
    if (place == kUnseen) {
      keys[item] = kUnseen;
    } else {
      keys[item] = word == kDepthWord ? depth_key(sprites[place].distance) : rank_word(ranks, origins[place], word);
    }
  }
};

/// One item for each sprite, from far to near.
struct GatherSprites {
  SpriteOrder from;
  Sprite* to;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const { to[item] = from.sprites[from.places[item]]; }
};

}  // namespace spindrift::kernels
