// Flipbook sheets, cut so that no filter can mix one cell with its neighbour.
#pragma once

#include "spindrift/image.h"

namespace spindrift {

/// Every level is a grid of equal cells of whole pixels, each half the size of the one before, down to one
/// pixel. A cell is only ever made from its own pixels.
struct Sheet {
  int columns = 1;
  int rows = 1;
  float aspect = 1;  // a cell's height over its width
  std::vector<Image> levels;
};

/// Throws InputError if the image is too small to cut.
void require_pixel_for_each_cell(const Image& image, int columns, int rows);
Sheet cut_sheet(const Image& image, int columns, int rows);

/// The image of a sprite that names none: white, fading to its rim, or solid.
Image disc_image(bool soft);

struct Scene;

/// The sheets of a scene's sprites, each once.
struct SpriteSheets {
  std::vector<Sheet> sheets;
  std::vector<size_t> of_emitter;
};
/// Throws InputError, with the key that names the image.
SpriteSheets load_sprite_sheets(const Scene& scene);

}  // namespace spindrift
