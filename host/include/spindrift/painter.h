// Draws sprites and finishes pictures on a simulation's own device, with no OpenGL.
#pragma once

#include "spindrift/file_cache.h"
#include "spindrift/sheet.h"
#include "spindrift/simulation.h"
#include "spindrift/view.h"

namespace spindrift {

/// What another renderer has drawn: four floats for each pixel, aligned to 16 bytes, with the bottom row first.
struct Underlay {
  const glm::vec4* light = nullptr;           // premultiplied; the scene's clear colour, if null
  const glm::vec4* mesh_distances = nullptr;  // along the line of sight, of four samples
  bool on_host = false;                       // or else on the simulation's device
};

/// What a shader needs to draw listed sprites. kernels/rendering/sprite_types.glsl has the layouts.
struct SpriteTables {
  const SheetAtlas& atlas;
  std::span<const std::byte> materials;
  int traits;  // the union of all the materials' traits
  bool has_spheres;
};

struct SpriteList {
  static constexpr size_t kSpriteBytes = 40;

  std::span<const std::byte> sprites;  // on the device, from far to near
  std::span<const std::byte> lighting;
};

/// The tone curve of `tonemap = "filmic"`, from linear light to linear light under 1.
vec3 filmic_curve(vec3 light);

/// To draw a picture, call `begin`, let any other renderer draw its part, and call `finish`. Drawing waits for the
/// device only for a list of the sprites in view, or if the scene has room for more of them than the picture has
/// pixels. Memory grows with their number, never with their sizes.
class Painter {
 public:
  enum class Sprites : uint8_t { rasterised, listed };

  /// Throws InputError for an image that cannot be read.
  explicit Painter(Simulation& simulation, Sprites sprites = Sprites::rasterised, const FileCache& cache = {});
  Painter(const Painter&) = delete;
  Painter& operator=(const Painter&) = delete;
  ~Painter();

  /// Takes the simulation to `time`.
  void begin(double time, const View& view, glm::ivec2 size);
  /// Does `begin`, and calls `draw_and_finish`, which must use the simulation only through this painter. That lets a
  /// step wait for the meshes' distances and draw its own dots, which is faster.
  void draw(double time, const View& view, glm::ivec2 size, const std::function<void()>& draw_and_finish);
  /// Writes the frame's deformed meshes and mesh particles. The target must fit the layout as `begin` left it.
  void write_meshes(const FrameTarget& target);
  /// The sprites in view, if they are `listed`.
  SpriteList list_sprites();
  SpriteTables tables() const;
  /// Lays the sprites over the underlay if they are `rasterised`, and applies exposure and bloom.
  void finish(const Underlay& underlay = {});

  // The last picture.

  /// Linear and premultiplied, before the tone curve.
  Image image();
  /// Without `keeps_alpha`, the picture is composited over black. With it, compositing over black in sRGB gives the
  /// same.
  Picture picture(bool keeps_alpha = true);
  /// 8-bit sRGB as if over black, on the device, with the bottom row first.
  std::span<const std::byte> screen_pixels();

 private:
  struct Work;
  std::unique_ptr<Work> work_;
};

}  // namespace spindrift
