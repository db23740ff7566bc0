// Finds the sprites that are in view, and lists them in the order of their records.
#pragma once

#include "kernels/drawing/sums.h"
#include "kernels/particles/depth_order.h"

namespace spindrift::kernels {

struct SpriteSource {
  Batches batches;
  Lens lens;
  const Posture* postures;
  const uint16_t* emitters;  // of each batch
  Plane* kept;               // for each batch, the slots that go on the list
  uint32_t* counts;          // of those; and after a scan, where they start

  /// `read` gives the lanes' values of a type from some planes.
  SPINDRIFT_PORTABLE auto place(int batch, const Posture& posture, auto read) const {
    const Plane* planes = batches.planes_of(batch);
    const auto records = read(DrawRecord{}, planes);
    if (posture.align == Posture::Align::camera)
      return map([view = lens, posture](const DrawRecord& record) { return view.place(record, posture); }, records);
    return map(
        [view = lens, posture](const DrawRecord& record, vec3 axis) { return view.place(record, axis, posture); },
        records, read(vec3{}, planes + Batches::kRecordPlanes));
  }
};

/// One item for each batch. With sums to add to, the small sprites are drawn here, and the rest are counted.
struct SiftSprites {
  static constexpr int kLanes = 1;
  static constexpr int kRegisters = 96;

  SpriteSource source;
  Sums sums;
  Shader shader;

  template <class Lanes>
  SPINDRIFT_PORTABLE void operator()(Lanes /*lanes*/, int batch) const {
    const auto slots = static_cast<int>(source.batches.count(batch));
    int kept = 0;
    int next_number = batch % (1 << 22) * kChunkSize;
    for (int first = 0; first < slots; first += Lanes::kWidth) {
      const Posture& posture = source.postures[source.emitters[batch]];
      const auto sprites = source.place(
          batch, posture, [first]<class T>(T, const Plane* planes) { return Lanes::template load<T>(planes, first); });
      auto left = map([slots](const Sprite& sprite, int slot) { return (slot < slots) & (sprite.pixels.x > 0); },
                      sprites, Lanes::slots(first));
      if (sums.words != nullptr) {
        const auto numbers = number_lanes<Lanes>(left, next_number);
        if (posture.mean.w >= 0) add_dots(sprites, numbers, posture, left);
        if (posture.brightest * sums.quanta < Sums::kMostQuanta) add_small<Lanes>(sprites, numbers, left);
      }
      const auto packing = Lanes::pack(left, kept);
      if (packing.end() > kept) packing.store(source.kept + batch, Lanes::slots(first));
      kept = packing.end();
    }
    if (Lanes::leads()) source.counts[batch] = kept;
  }

 private:
  /// Counts off the flagged lanes. Their slots would not do, since the gaps between depend on earlier frames.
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

  /// Moves the lanes that pass `test` out of `left`.
  SPINDRIFT_PORTABLE static auto take_out(auto& left, const auto& values, auto test) {
    return map(
        [test](int& is_left, const auto& value) {
          const int taken = is_left & test(value);
          is_left &= ~taken;
          return taken;
        },
        left, values);
  }

  SPINDRIFT_PORTABLE void add_dots(const auto& sprites, const auto& numbers, const Posture& posture, auto& left) const {
    const auto dots = map(
        [totals = sums, posture](const Sprite& sprite, int number) {
          const auto share = [&](int place) {
            return static_cast<float>(static_cast<int>(sprite.color >> 8 * place & 0xFFU)) * (1 / 255.0F);
          };
          const vec4 color(share(0) * share(0), share(1) * share(1), share(2) * share(2), share(3));
          return totals.dot_of(sprite.centre, sprite.distance, number, sprite.pixels, color * posture.peak_color,
                               posture);
        },
        sprites, numbers);
    const auto flags = take_out(left, dots, [](const Dot& dot) { return dot.light.x < kInfinity; });
    sums.add_dots(flags, dots, source.lens.size, [&](int pixel, float distance) {
      const Float4* meshes = shader.mesh_distances;
      return meshes == nullptr ? 1 : Shader(shader).unhidden_share(meshes[pixel], distance, posture.sharpness);
    });
  }

  template <class Lanes>
  SPINDRIFT_PORTABLE void add_small(const auto& sprites, const auto& numbers, auto& left) const {
    // Past this, tiles are quicker. A CPU shades several pixels at once there.
    constexpr float kMostPixels = Lanes::kRunsInOrder ? 1 : 3;
    const auto flags = take_out(
        left, sprites, [](const Sprite& sprite) { return greater(sprite.pixels.x, sprite.pixels.y) <= kMostPixels; });
    one_by_one(
        flags, [this](const Sprite& sprite, int number) { sums.add_sprite(sprite, number, shader, source.lens.size); },
        sprites, numbers);
  }
};

/// One item for each batch. It writes keys and places to sort by, if there is anywhere to put them.
struct ListSprites {
  static constexpr int kLanes = 1;
  static constexpr int kRegisters = 64;

  SpriteSource source;
  Sprite* sprites;
  uint32_t* keys;
  uint32_t* places;

  template <class Lanes>
  SPINDRIFT_PORTABLE void operator()(Lanes /*lanes*/, int batch) const {
    const uint32_t start = source.counts[batch];
    const auto count = static_cast<int>(source.counts[batch + 1] - start);
    for (int first = 0; first < count; first += Lanes::kWidth) {
      const auto slots = Lanes::template load<uint32_t>(source.kept + batch, first);
      const auto placed =
          source.place(batch, source.postures[source.emitters[batch]], [&]<class T>(T, const Plane* planes) {
            return map(
                [planes](uint32_t slot) {
                  return from_words<T>([&](int word) { return planes[word][slot % kChunkSize]; });
                },
                slots);
          });
      const auto ranks = Lanes::slots(first);
      one_by_one(
          map([count](int rank) { return int{rank < count}; }, ranks),
          [&](int rank, const Sprite& sprite) {
            sprites[start + rank] = sprite;
            if (keys == nullptr) return;
            keys[start + rank] = depth_key(sprite.distance);
            places[start + rank] = start + rank;
          },
          ranks, placed);
    }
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
