#include "spindrift/painter.h"

#include <fmt/format.h>

#include "host/rendering/culler.h"
#include "host/rendering/film.h"
#include "host/rendering/fused_dots.h"
#include "host/rendering/rasteriser.h"
#include "host/simulation/parts.h"

namespace spindrift {

using kernels::Float4;

static_assert(sizeof(kernels::Sprite) == SpriteList::kSpriteBytes);

vec3 filmic_curve(vec3 light) { return kernels::filmic<float>(light); }

struct Painter::Work {
  Work(SimulationParts& simulation, Sprites sprites, const FileCache& cache)
      : parts(simulation),
        rasterises(sprites == Sprites::rasterised),
        context{*parts.device, parts.stages, [this](size_t bytes) { parts.require_free(bytes); }},
        picture_context{*parts.device, parts.stages, [this](size_t bytes) { require_picture_memory(bytes); }},
        looks(parts.scene, cache),
        culler(context, parts.emitters.batches(), looks),
        rasteriser(picture_context, looks.traits),
        dots(context, looks),
        film(picture_context, parts.scene.render),
        levels(context.upload(looks.atlas.levels)),
        materials(context.upload(looks.materials)),
        uploads{picture_context.buffer<Float4>(), picture_context.buffer<Float4>()} {
    if (!rasterises) return;
    const Image& image = looks.atlas.image;
    context.require_free(image.pixels.size() * sizeof(Float4));
    const std::span texels(reinterpret_cast<const kernels::vec4*>(image.pixels.data()), image.pixels.size());
    context.device.on_either([&](const auto& queue) { atlas = make_texture(queue, texels, image.width); });
    shader = {*atlas, reinterpret_cast<const Float4*>(levels.get()), materials.get(), kernels::Lighting{}, nullptr};
  }

  int64_t pixels() const { return int64_t{camera.size.x} * camera.size.y; }

  void require_picture_memory(size_t bytes) const {
    const size_t free = context.device.free_bytes();
    if (bytes <= free) return;
    throw InputError(
        fmt::format("a picture of {} by {} needs another {:.2f} GB of memory, and {} has {:.2f} GB free; lower --size",
                    camera.size.x, camera.size.y, bytes / 1e9, context.device.description(), free / 1e9));
  }

  int64_t slots() const { return parts.frame().sprites.batches * kernels::kChunkSize; }

  /// Starts an empty picture, and returns what the passes are to write to.
  PassOutput start_picture(double time, FusedDots::Meshes meshes) {
    dots.release_undrawn();
    const DrawGroup& sprites = parts.frame().sprites;
    film.begin(time, camera.size, rasterises && sprites.batches > 0 && !sprites.sorted);
    dots.begin(camera, film.sums(), slots(), parts.scene.draws_meshes() ? meshes : FusedDots::Meshes::none);
    return {parts.sorter.unsorted(), parts.sorter.ranks(), [this](const FusedPass& pass) { return dots.take(pass); }};
  }

  void begin(double time, const View& view, glm::ivec2 size, FusedDots::Meshes meshes) {
    if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > Image::kMaxSide) {
      throw InputError(fmt::format("each side of a picture must be from 1 to the limit of {}", Image::kMaxSide));
    }
    camera = camera_of(view, size);
    parts.catch_up_uncaptured();
    parts.scheduler.advance_to(parts.tick_at(time), [&] { return start_picture(time, meshes); });
    parts.time = time;
    shader.lighting = lighting_of(parts.scene.light, time, camera);
  }

  /// Returns whether any draw records may be left.
  bool finish_dots() {
    dots.release(shader.mesh_distances);
    const auto audit = dots.audit(parts.sorter.unsorted(), parts.frame().sprites.batches);
    if (!audit) return true;
    if (audit->missing_light != 0) {
      parts.scheduler.show_again(start_picture(parts.time, FusedDots::Meshes::drawn_before_finish));
      dots.release(shader.mesh_distances);
      return true;
    }
    return audit->records > 0;
  }

  /// Returns their light, or null if there are none.
  const Float4* rasterise_sprites() {
    if (!finish_dots()) return nullptr;
    // A wait leaves a GPU idle. With few slots, it is cheaper to work on the empty ones too.
    const kernels::SpriteOrder sprites = list(film.sums(), !context.device.is_cuda() || slots() > pixels());
    if (sprites.most == 0) return nullptr;
    const Float4 falling = shader.lighting.color + shader.lighting.ambient;
    const float brightest = looks.brightest * std::max({falling[0], falling[1], falling[2], 1.0F});
    rasteriser.draw(sprites, camera.size, shader, {0x1p-12F / film.gain(), brightest, looks.largest_radius},
                    film.lights());
    return film.lights();
  }

  kernels::SpriteOrder list(const kernels::Sums& sums, bool counts) {
    return culler.list(parts.sorter.unsorted(), parts.sorter.ranks(), camera, sums, shader, counts);
  }

  const Float4* on_device(const glm::vec4* plane, bool on_host, GrowableBuffer<Float4>& storage) const {
    if (plane == nullptr || !on_host || !context.device.is_cuda()) return reinterpret_cast<const Float4*>(plane);
    context.device.upload(storage.reserve(pixels()), plane, pixels() * sizeof(Float4));
    return storage.data();
  }

  /// Into a Picture or an Image, whose top row is first.
  template <class Rows>
  Rows download(const void* from) const {
    Rows rows{camera.size.x, camera.size.y, {}};
    rows.pixels.resize(pixels());
    context.device.download(rows.pixels.data(), from, std::span(rows.pixels).size_bytes());
    const auto row = [&](int64_t y) { return rows.pixels.begin() + y * rows.width; };
    for (int y = 0; y < rows.height / 2; ++y) std::swap_ranges(row(y), row(y + 1), row(rows.height - 1 - y));
    return rows;
  }

  SimulationParts& parts;
  bool rasterises;
  RenderContext context;
  RenderContext picture_context;  // for what grows with the pixels, and not with the particles
  Materials looks;
  Culler culler;
  Rasteriser rasteriser;
  FusedDots dots;
  Film film;
  kernels::Buffer<glm::vec4> levels;
  kernels::Buffer<kernels::Material> materials;
  std::shared_ptr<const kernels::Texture> atlas;
  std::array<GrowableBuffer<Float4>, 2> uploads;
  kernels::Camera camera{};
  kernels::Shader shader{};
};

Painter::Painter(Simulation& simulation, Sprites sprites, const FileCache& cache)
    : work_(std::make_unique<Work>(SimulationParts::of(simulation), sprites, cache)) {}
Painter::~Painter() = default;

void Painter::begin(double time, const View& view, glm::ivec2 size) {
  work_->begin(time, view, size, FusedDots::Meshes::drawn_later);
}

void Painter::draw(double time, const View& view, glm::ivec2 size, const std::function<void()>& draw_and_finish) {
  Work& work = *work_;
  try {
    work.begin(time, view, size, FusedDots::Meshes::drawn_before_finish);
    draw_and_finish();
  } catch (...) {
    work.dots.release_undrawn();
    throw;
  }
  work.dots.release_undrawn();
}

void Painter::write_meshes(const FrameTarget& target) {
  SimulationParts& parts = work_->parts;
  parts.require_fit(target);
  for (const MeshParticles& group : parts.frame().mesh_particles) parts.sorter.deliver_in_order(group.records, target);
  parts.meshes.write_frame(parts.time, target);
}

SpriteList Painter::list_sprites() {
  Work& work = *work_;
  return {std::as_bytes(work.culler.gather(work.list({}, /*counts=*/true))),
          std::as_bytes(std::span(&work.shader.lighting, 1))};
}

SpriteTables Painter::tables() const {
  const Materials& looks = work_->looks;
  return {looks.atlas, std::as_bytes(std::span(looks.materials)), looks.traits, (looks.traits & kernels::kSphere) != 0};
}

void Painter::finish(const Underlay& underlay) {
  Work& work = *work_;
  if (work.rasterises)
    work.shader.mesh_distances = work.on_device(underlay.mesh_distances, underlay.on_host, work.uploads[0]);
  const Float4* sprites = work.rasterises ? work.rasterise_sprites() : nullptr;
  work.film.finish(sprites, work.on_device(underlay.light, underlay.on_host, work.uploads[1]));
}

Image Painter::image() { return work_->download<Image>(work_->film.lights()); }
Picture Painter::picture(bool keeps_alpha) {
  return work_->download<Picture>(work_->film.tone_map(keeps_alpha).data());
}
std::span<const std::byte> Painter::screen_pixels() {
  return std::as_bytes(work_->film.tone_map(/*keeps_alpha=*/false));
}

}  // namespace spindrift
