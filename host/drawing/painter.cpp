#include "spindrift/painter.h"

#include <fmt/format.h>

#include "host/drawing/film.h"
#include "host/drawing/rasteriser.h"
#include "host/drawing/sifter.h"
#include "host/simulation/parts.h"
#include "kernels/drawing/dots.h"

namespace spindrift {

using kernels::Float4;

static_assert(sizeof(kernels::Sprite) == SpriteList::kSpriteBytes);

vec3 filmic_curve(vec3 light) { return kernels::filmic(light); }

struct Painter::Work {
  Work(Simulation::Parts& simulation, Sprites sprites, const FileCache& cache)
      : parts(simulation),
        rasterises(sprites == Sprites::rasterised),
        shop{*parts.device, parts.stages, [this](size_t bytes) { parts.require_free(bytes); }},
        picture_shop{*parts.device, parts.stages, [this](size_t bytes) { require_room_for_picture(bytes); }},
        looks(parts.scene, cache),
        sifter(shop, parts.layout, looks),
        rasteriser(picture_shop, (looks.traits & kernels::kSphere) != 0),
        film(picture_shop, parts.scene.render),
        levels(shop.upload(looks.atlas.levels)),
        materials(shop.upload(looks.materials)),
        uploads{picture_shop.room<Float4>(), picture_shop.room<Float4>()} {
    if (!rasterises) return;
    const Image& image = looks.atlas.image;
    shop.require_free(image.pixels.size() * sizeof(Float4));
    const std::span texels(reinterpret_cast<const kernels::vec4*>(image.pixels.data()), image.pixels.size());
    shop.device.on_either([&](const auto& queue) { atlas = make_texture(queue, texels, image.width); });
    shader = {*atlas, reinterpret_cast<const Float4*>(levels.get()), materials.get(), kernels::Lighting{}, nullptr};
  }

  int64_t pixels() const { return int64_t{lens.size.x} * lens.size.y; }

  void require_room_for_picture(size_t bytes) const {
    const size_t free = shop.device.free_bytes();
    if (bytes <= free) return;
    throw InputError(
        fmt::format("a picture of {} by {} needs another {:.2f} GB of memory, and {} has {:.2f} GB free; lower --size",
                    lens.size.x, lens.size.y, bytes / 1e9, shop.device.description(), free / 1e9));
  }

  /// Steps an emitter and adds its dots in one pass. Meshes, which hide dots, are not drawn until after the step.
  bool launch_with_dots(int chunks, const Particles::CommonKernel& plain) const {
    const kernels::Posture& posture = looks.postures[plain.emitter_index];
    const bool makes_dots = posture.mean.w >= 0 && posture.align == kernels::Posture::Align::camera;
    if (!makes_dots || film.sums().words == nullptr || parts.scene.draws_meshes()) return false;
    const auto& [emitters, progresses, rings, headers, records] = plain.rings;
    const kernels::AddDots output{records.batches, lens, film.sums(), posture};
    shop.device.for_each_chunk(
        chunks, kernels::AdvanceAlone<kernels::Features::common, kernels::AddDots>{
                    {emitters, progresses, rings, headers, output}, plain.emitter_index, plain.emitter, plain.plan});
    return true;
  }

  const Float4* on_device(const glm::vec4* plane, bool on_host, Room<Float4>& room) const {
    if (plane == nullptr || !on_host || !shop.device.is_cuda()) return reinterpret_cast<const Float4*>(plane);
    shop.device.upload(room.hold(pixels()), plane, pixels() * sizeof(Float4));
    return room.data();
  }

  /// Into a Picture or an Image, whose top row is first.
  template <class Rows>
  Rows download(const void* from) const {
    Rows rows{lens.size.x, lens.size.y, {}};
    rows.pixels.resize(pixels());
    shop.device.download(rows.pixels.data(), from, std::span(rows.pixels).size_bytes());
    const auto row = [&](int64_t y) { return rows.pixels.begin() + y * rows.width; };
    for (int y = 0; y < rows.height / 2; ++y) std::swap_ranges(row(y), row(y + 1), row(rows.height - 1 - y));
    return rows;
  }

  Simulation::Parts& parts;
  bool rasterises;
  Workshop shop;
  Workshop picture_shop;  // for what grows with the pixels, and not with the particles
  Materials looks;
  Sifter sifter;
  Rasteriser rasteriser;
  Film film;
  kernels::Buffer<glm::vec4> levels;
  kernels::Buffer<kernels::Material> materials;
  std::shared_ptr<const kernels::Texture> atlas;
  std::array<Room<Float4>, 2> uploads;
  kernels::Lens lens{};
  kernels::Shader shader{};
};

Painter::Painter(Simulation& simulation, Sprites sprites, const FileCache& cache)
    : work_(std::make_unique<Work>(*simulation.parts_, sprites, cache)) {}
Painter::~Painter() = default;

void Painter::begin(double time, const View& view, glm::ivec2 size) {
  if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > Image::kMaxSide) {
    throw InputError(fmt::format("each side of a picture must be from 1 to the limit of {}", Image::kMaxSide));
  }
  Work& work = *work_;
  const DrawGroup& sprites = work.parts.layout.frame.sprites;
  work.lens = lens_of(view, size);
  work.film.begin(time, size, work.rasterises && sprites.batches > 0 && !sprites.sorted);
  work.parts.advance_and_hold(time,
                              [&](int chunks, const auto& plain) { return work.launch_with_dots(chunks, plain); });
  work.shader.lighting = lighting_of(work.parts.scene.light, time, work.lens);
}

void Painter::write_meshes(const FrameTarget& target) {
  work_->parts.require_fit(target);
  work_->parts.deliver_meshes(target);
}

SpriteList Painter::list_sprites() {
  Work& work = *work_;
  return {std::as_bytes(
              work.sifter.list(work.parts.sorter.unsorted(), work.lens, {}, work.shader, Sifter::Order::far_first)),
          std::as_bytes(std::span(&work.shader.lighting, 1))};
}

SpriteTables Painter::tables() const {
  const Materials& looks = work_->looks;
  return {looks.atlas, std::as_bytes(std::span(looks.materials)), looks.traits, (looks.traits & kernels::kSphere) != 0};
}

void Painter::finish(const Underlay& underlay) {
  Work& work = *work_;
  kernels::LayerPlanes layers;
  if (work.rasterises) {
    kernels::Shader& shader = work.shader;
    shader.mesh_distances = work.on_device(underlay.mesh_distances, underlay.on_host, work.uploads[0]);
    const Float4 falling = shader.lighting.color + shader.lighting.ambient;
    const float brightest = work.looks.brightest * std::max({falling[0], falling[1], falling[2], 1.0F});
    const auto sprites =
        work.sifter.list(work.parts.sorter.unsorted(), work.lens, work.film.sums(), shader, Sifter::Order::near_first);
    layers =
        work.rasteriser.draw(sprites, work.lens.size, shader,
                             {0x1p-12F / work.film.gain(), brightest, work.looks.largest_radius}, work.film.lights());
  }
  work.film.finish(layers, work.on_device(underlay.light, underlay.on_host, work.uploads[1]));
}

Image Painter::image() { return work_->download<Image>(work_->film.lights()); }
Picture Painter::picture(bool keeps_alpha) { return work_->download<Picture>(work_->film.develop(keeps_alpha).data()); }
std::span<const std::byte> Painter::screen_pixels() {
  return std::as_bytes(work_->film.develop(/*keeps_alpha=*/false));
}

}  // namespace spindrift
