// Finds the sprites that are in view, and lists them in the order of their records.
#pragma once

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

  /// Projects a packet of records to sprites. `read(T{}, planes)` loads each lane's T from those planes.
  SPINDRIFT_PORTABLE auto place(int batch, const SpriteSetup& setup, auto read) const {
    const Column* planes = batches.planes_of(batch);
    const auto records = read(DrawRecord{}, planes);
    if (setup.align == SpriteSetup::Align::camera)
      return map([view = camera, setup](const DrawRecord& record) { return view.place(record, setup); }, records);
    return map([view = camera, setup](const DrawRecord& record, vec3 axis) { return view.place(record, axis, setup); },
               records, read(vec3{}, planes + kAxisPlane));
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
      const auto sprites = source.place(
          batch, setup, [first]<class T>(T, const Column* planes) { return Lanes::template load<T>(planes, first); });
      auto left = map([slots](const Sprite& sprite, int slot) { return (slot < slots) & (sprite.pixels.x > 0); },
                      sprites, Lanes::slots(first));
      if (sums.words != nullptr) {
        // Each sprite's rounding is dithered by a number that does not depend on where its record lies.
        const auto numbers = first_rank == Ranks::kWritten
                                 ? Lanes::template load<int>(source.ranks.columns + batch * source.ranks.words, first)
                                 : number_lanes<Lanes>(left, next_number);
        if (setup.mean.w >= 0) add_dots(sprites, numbers, setup, left);
        if (setup.brightest * sums.quanta < Sums::kMostQuanta) add_small<Lanes>(sprites, numbers, left);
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
        [test](int& is_left, const auto& value) {
          const int taken = is_left & test(value);
          is_left &= ~taken;
          return taken;
        },
        left, values);
  }

  SPINDRIFT_PORTABLE void add_dots(const auto& sprites, const auto& numbers, const SpriteSetup& setup,
                                   auto& left) const {
    const auto dots = map(
        [totals = sums, setup](const Sprite& sprite, int number) {
          const auto share = [&](int place) {
            return static_cast<float>(static_cast<int>(sprite.color >> 8 * place & 0xFFU)) * (1 / 255.0F);
          };
          const vec4 color(share(0) * share(0), share(1) * share(1), share(2) * share(2), share(3));
          return totals.dot_of(sprite.centre, sprite.distance, number, sprite.pixels, color * setup.peak_color, setup);
        },
        sprites, numbers);
    const auto flags = take_out(left, dots, [](const Dot& dot) { return dot.light.x < kInfinity; });
    sums.add_dots(flags, dots, source.camera.size, [&](int pixel, float distance) {
      const Float4* meshes = shader.mesh_distances;
      return meshes == nullptr ? 1 : Shader(shader).unhidden_share(meshes[pixel], distance, setup.sharpness);
    });
  }

  template <class Lanes>
  SPINDRIFT_PORTABLE void add_small(const auto& sprites, const auto& numbers, auto& left) const {
    // Larger sprites are faster in the tiled rasteriser, above all on a CPU, where it shades several pixels at once.
    constexpr float kMostPixels = Lanes::kRunsInOrder ? 1 : 3;
    const auto flags = take_out(
        left, sprites, [](const Sprite& sprite) { return greater(sprite.pixels.x, sprite.pixels.y) <= kMostPixels; });
    one_by_one(
        flags,
        [this](const Sprite& sprite, int number) { sums.add_sprite(sprite, number, shader, source.camera.size); },
        sprites, numbers);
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

  template <class Lanes>
  SPINDRIFT_PORTABLE void operator()(Lanes /*lanes*/, int batch) const {
    const uint32_t start = source.counts[batch];
    const auto count = static_cast<int>(source.counts[batch + 1] - start);
    for (int first = 0; first < count; first += Lanes::kWidth) {
      const auto slots = Lanes::template load<uint32_t>(source.kept + batch, first);
      const auto placed =
          source.place(batch, source.setups[source.emitters[batch]], [&]<class T>(T, const Column* planes) {
            return map(
                [planes](uint32_t slot) {
                  return from_words<T>([&](int word) { return planes[word][slot % kChunkSize]; });
                },
                slots);
          });
      const auto entries = Lanes::slots(first);
      one_by_one(
          map([count](int entry) { return int{entry < count}; }, entries),
          [&](int entry, uint32_t slot, const Sprite& sprite) {
            const uint32_t place = start + entry;
            sprites[place] = sprite;
            if (keys == nullptr) return;
            if (origins != nullptr) origins[place] = static_cast<uint32_t>(batch) * kChunkSize + slot;
            const uint64_t entry_to_sort = places_by_rank ? source.ranks.of(batch, slot) : place;
            keys[entry_to_sort] =
                origins != nullptr ? rank_word(source.ranks, origins[place], kLowRankWord) : depth_key(sprite.distance);
            places[entry_to_sort] = place;
          },
          entries, slots, placed);
    }
  }
};

/// Writes the next word of each sprite's sort key, once they are sorted by the earlier words. One item for each sprite.
struct MakeLaterSortKeys {
  const Sprite* sprites;
  Ranks ranks;
  const uint32_t* origins;
  int word;
  uint32_t* keys;
  const uint32_t* places;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const {
    keys[item] =
        word == kDepthWord ? depth_key(sprites[places[item]].distance) : rank_word(ranks, origins[places[item]], word);
  }
};

/// One item for each sprite.
struct GatherSprites {
  const Sprite* from;
  const uint32_t* places;  // the first to take
  int direction;           // through them: 1 or -1
  Sprite* to;

  SPINDRIFT_PORTABLE void operator()(int64_t item) const { to[item] = from[places[direction * item]]; }
};

}  // namespace spindrift::kernels
