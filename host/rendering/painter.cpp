#include "spindrift/painter.h"

#include <fmt/format.h>

#include "host/rendering/culler.h"
#include "host/rendering/film.h"
#include "host/rendering/rasteriser.h"
#include "host/simulation/parts.h"
#include "host/steppers/fused_pass.h"
#include "kernels/rendering/dots.h"

namespace spindrift {

using kernels::Float4;

static_assert(sizeof(kernels::Sprite) == SpriteList::kSpriteBytes);

vec3 filmic_curve(vec3 light) { return kernels::filmic(light); }

struct Painter::Work {
  Work(SimulationParts& simulation, Sprites sprites, const FileCache& cache)
      : parts(simulation),
        rasterises(sprites == Sprites::rasterised),
        context{*parts.device, parts.stages, [this](size_t bytes) { parts.require_free(bytes); }},
        picture_context{*parts.device, parts.stages, [this](size_t bytes) { require_picture_memory(bytes); }},
        looks(parts.scene, cache),
        culler(context, parts.emitters.batches(), looks),
        rasteriser(picture_context, (looks.traits & kernels::kSphere) != 0),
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

  /// Steps an emitter and draws its dots in one launch, or returns false if it cannot. A scene with meshes cannot,
  /// since they hide dots and are not drawn until after the step.
  bool launch_with_dots(const FusedPass& pass) const {
    const kernels::SpriteSetup& setup = looks.setups[pass.emitter];
    const bool makes_dots = setup.mean.w >= 0 && setup.align == kernels::SpriteSetup::Align::camera;
    if (!makes_dots || film.sums().words == nullptr || parts.scene.draws_meshes()) return false;
    context.device.for_each_chunk(pass.chunks,
                                  pass.with(kernels::AddDots{pass.kernel.output.batches, camera, film.sums(), setup}));
    return true;
  }

  std::span<const kernels::Sprite> list(const kernels::Sums& sums, Culler::Order order) {
    return culler.list(parts.sorter.unsorted(), parts.sorter.ranks(), camera, sums, shader, order);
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
  if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > Image::kMaxSide) {
    throw InputError(fmt::format("each side of a picture must be from 1 to the limit of {}", Image::kMaxSide));
  }
  Work& work = *work_;
  SimulationParts& parts = work.parts;
  const DrawGroup& sprites = parts.frame().sprites;
  work.camera = camera_of(view, size);
  parts.catch_up_uncaptured();
  parts.scheduler.advance_to(parts.tick_at(time), [&] {
    work.film.begin(time, size, work.rasterises && sprites.batches > 0 && !sprites.sorted);
    return PassOutput{parts.sorter.unsorted(), parts.sorter.ranks(),
                      [&work](const FusedPass& pass) { return work.launch_with_dots(pass); }};
  });
  parts.time = time;
  work.shader.lighting = lighting_of(work.parts.scene.light, time, work.camera);
}

void Painter::write_meshes(const FrameTarget& target) {
  SimulationParts& parts = work_->parts;
  parts.require_fit(target);
  for (const MeshParticles& group : parts.frame().mesh_particles) parts.sorter.deliver_in_order(group.records, target);
  parts.meshes.write_frame(parts.time, target);
}

SpriteList Painter::list_sprites() {
  Work& work = *work_;
  return {std::as_bytes(work.list({}, Culler::Order::far_first)), std::as_bytes(std::span(&work.shader.lighting, 1))};
}

SpriteTables Painter::tables() const {
  const Materials& looks = work_->looks;
  return {looks.atlas, std::as_bytes(std::span(looks.materials)), looks.traits, (looks.traits & kernels::kSphere) != 0};
}

void Painter::finish(const Underlay& underlay) {
  Work& work = *work_;
  kernels::LayerBuffers layers;
  if (work.rasterises) {
    kernels::Shader& shader = work.shader;
    shader.mesh_distances = work.on_device(underlay.mesh_distances, underlay.on_host, work.uploads[0]);
    const Float4 falling = shader.lighting.color + shader.lighting.ambient;
    const float brightest = work.looks.brightest * std::max({falling[0], falling[1], falling[2], 1.0F});
    const auto sprites = work.list(work.film.sums(), Culler::Order::near_first);
    layers =
        work.rasteriser.draw(sprites, work.camera.size, shader,
                             {0x1p-12F / work.film.gain(), brightest, work.looks.largest_radius}, work.film.lights());
  }
  work.film.finish(layers, work.on_device(underlay.light, underlay.on_host, work.uploads[1]));
}

Image Painter::image() { return work_->download<Image>(work_->film.lights()); }
Picture Painter::picture(bool keeps_alpha) {
  return work_->download<Picture>(work_->film.tone_map(keeps_alpha).data());
}
std::span<const std::byte> Painter::screen_pixels() {
  return std::as_bytes(work_->film.tone_map(/*keeps_alpha=*/false));
}

}  // namespace spindrift
