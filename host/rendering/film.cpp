#include "host/rendering/film.h"

#include "spindrift/animation.h"
#include "spindrift/color.h"

namespace spindrift {

Film::Film(const RenderContext& context, const RenderSettings& settings)
    : context_(context),
      settings_(settings),
      lights_(context.buffer<kernels::Float4>()),
      bloom_levels_(context.buffer<kernels::Float4>()),
      words_(context.buffer<uint64_t>()),
      carries_(context.buffer<uint32_t>()),
      levels_(context.buffer<uint32_t>()) {}

void Film::begin(double time, glm::ivec2 size, bool takes_sums) {
  picture_.size = size;
  const int64_t pixels = picture_.count();
  picture_.pixels = lights_.reserve(pixels);
  gain_ = std::exp2(value_at(settings_.exposure, time));
  bloom_ = value_at(settings_.bloom, time);
  sums_ = {};
  if (!takes_sums) return;
  sums_ = {words_.reserve(pixels), carries_.reserve(3 * pixels), kernels::Sums::kQuantaInWhite * gain_};
  if (std::exchange(empty_sums_, 0) >= pixels) return;
  context_.device.fill(sums_.words, 0, pixels * sizeof(uint64_t));
  context_.device.fill(sums_.carries, 0, 3 * pixels * sizeof(uint32_t));
}

void Film::finish(const kernels::Float4* sprites, const kernels::Float4* underlay) {
  const glm::vec4 ground = to_linear(settings_.clear_color);
  context_.stages.run("compose", [&] {
    context_.device.for_each(
        picture_.count(), kernels::Compose{sprites, sums_, underlay, kernels::four(vec3(ground) * ground.a, ground.a),
                                           gain_, picture_.pixels});
  });
  if (sums_.words != nullptr) empty_sums_ = picture_.count();
  if (bloom_ > 0) add_bloom();
}

void Film::add_bloom() {
  // The glow is made of the coarsest levels, so that it looks the same at any size of picture.
  constexpr int kCoarsestHeight = 12;
  constexpr size_t kGlowingLevels = 6;
  std::vector<kernels::Level> levels{picture_};
  int64_t pixels = 0;
  while (levels.size() == 1 || levels.back().size.y > kCoarsestHeight) {
    levels.push_back({nullptr, (levels.back().size + 1) / 2});
    pixels += levels.back().count();
  }
  kernels::Float4* storage = bloom_levels_.reserve(pixels);
  context_.stages.run("bloom", [&] {
    for (size_t index = 1; index < levels.size(); ++index) {
      levels[index].pixels = std::exchange(storage, storage + levels[index].count());
      context_.device.for_each(levels[index].count(), kernels::HalveLevel{levels[index - 1], levels[index]});
    }
    for (size_t index = levels.size() - 1, mixed = 1; index > 0; --index, ++mixed) {
      // Each level has two thirds of the weight of the one twice as fine.
      const float coarser = 1 - 1 / (3 * (1 - std::pow(2 / 3.0F, static_cast<float>(mixed + 1))));
      const float share = index == 1 ? bloom_ : mixed < kGlowingLevels ? coarser : 1;
      context_.device.for_each(levels[index - 1].count(), kernels::MixLevels{levels[index], levels[index - 1], share});
    }
  });
}

std::span<const uint32_t> Film::tone_map(bool keeps_alpha) {
  const std::span levels(levels_.reserve(picture_.count()), picture_.count());
  context_.stages.run("tone map", [&] {
    context_.device.for_each(picture_.count(),
                             kernels::ToneMap{reinterpret_cast<const float*>(picture_.pixels),
                                              settings_.tonemap == Tonemap::filmic, keeps_alpha, levels.data()});
  });
  return levels;
}

}  // namespace spindrift
