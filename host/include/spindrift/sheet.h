// Flipbook sheets, cut so that no filter can mix one cell with its neighbour.
#pragma once

#include "spindrift/image.h"
#include "spindrift/material.h"

namespace spindrift {

/// A mip chain. Every level is a grid of equal cells of whole pixels, each half the size of the one before, down to one
/// pixel. A cell is only ever filtered from its own pixels.
struct Sheet {
  int columns = 1;
  int rows = 1;
  float aspect = 1;  // a cell's height over its width
  std::vector<Image> levels;
  /// None, or one for each level: how far each texel moves to the next frame, right and down, from -1 to 1.
  std::vector<Image> motion{};
  float motion_scale = 0;
  MotionUnit motion_unit = MotionUnit::sheet;
};

/// Throws InputError if the image is too small to cut.
void require_pixel_for_each_cell(const Image& image, int columns, int rows);
Sheet cut_sheet(const Image& image, int columns, int rows);
/// With the flipbook's motion vectors, if it has any. Throws InputError if they cannot be read.
Sheet cut_sheet(const Image& image, const Flipbook& book);

/// Every level of every sheet in one image, so that one draw reaches them all.
struct SheetAtlas {
  /// As in kernels/rendering/sheet_types.glsl.
  struct Entry {
    int first_level = 0;
    int last_level = 0;
    int columns = 1;
    int last_cell = 0;
    vec2 motion_scale{0};
    int motion_levels = 0;
    float levels_per_octave = 0;
  };

  Image image;
  std::vector<glm::vec4> levels;  // the corner, then the size of a cell
  std::vector<Entry> entries;
};
SheetAtlas pack_sheets(std::span<const Sheet> sheets);

/// The image of a sprite that names none: white, fading to its rim, or solid.
Image disc_image(bool soft);

struct Emitter;
struct Scene;

/// All that decides the sheet of an emitter's sprites.
struct SheetRecipe {
  std::optional<std::filesystem::path> image{};
  Flipbook book{};
  bool is_special = false;  // with an image: it is premultiplied; without: the default disc is solid

  std::string identity() const;
};
SheetRecipe sheet_recipe_of(const Emitter& emitter);

/// The sheets of a scene's sprites, each once.
struct SpriteSheets {
  std::vector<Sheet> sheets;
  std::vector<size_t> of_emitter;
};
/// Throws InputError, with the key that names the image.
SpriteSheets load_sprite_sheets(const Scene& scene);

/// Each pixel is the mean of those under it.
Image shrunk(const Image& image, glm::ivec2 size);

}  // namespace spindrift
