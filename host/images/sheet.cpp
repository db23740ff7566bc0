#include "spindrift/sheet.h"

#include <fmt/format.h>
#include <glm/glm.hpp>

#include <algorithm>
#include <cmath>

#include "host/scene/keys.h"

namespace spindrift {
namespace {

struct Tap {
  int source;
  float weight;
};

/// For each pixel along one side of the new sheet, the old pixels under it. Where cells are not whole pixels,
/// each keeps its exact place, so the animation does not jitter, and a pixel that two cells share is left out.
std::vector<std::vector<Tap>> taps_along(int old_side, int cells, int new_cell_side) {
  std::vector<std::vector<Tap>> taps;
  const double width = 1.0 * old_side / cells / new_cell_side;
  for (int cell = 0; cell < cells; ++cell) {
    const int last_own = (cell + 1) * old_side / cells - 1;
    const int first_own = std::min((cell * old_side + cells - 1) / cells, last_own);
    for (int pixel = 0; pixel < new_cell_side; ++pixel) {
      const double start = 1.0 * cell * old_side / cells + pixel * width;
      std::vector<Tap>& under = taps.emplace_back();
      for (auto source = static_cast<int>(start); source < start + width; ++source) {
        const double overlap = std::min<double>(source + 1, start + width) - std::max<double>(source, start);
        under.push_back({std::clamp(source, first_own, last_own), static_cast<float>(overlap / width)});
      }
    }
  }
  return taps;
}

Image with_cells_of(const Image& image, glm::ivec2 grid, glm::ivec2 cell) {
  const auto across = taps_along(image.width, grid.x, cell.x);
  const auto down = taps_along(image.height, grid.y, cell.y);
  Image resized{grid.x * cell.x, grid.y * cell.y, std::vector(across.size() * down.size(), glm::vec4(0))};
  for (int y = 0; y < resized.height; ++y) {
    for (const Tap& row : down[y]) {
      for (int x = 0; x < resized.width; ++x) {
        for (const Tap& column : across[x])
          resized.at(x, y) += image.at(column.source, row.source) * (row.weight * column.weight);
      }
    }
  }
  return resized;
}

void add_motion(const Flipbook& book, Sheet& sheet) {
  if (!book.motion_vectors) return;
  Image vectors = load_image(*book.motion_vectors, ImageContent::data);
  require_pixel_for_each_cell(vectors, sheet.columns, sheet.rows);
  for (glm::vec4& texel : vectors.pixels) texel = {2 * texel.r - 1, 1 - 2 * texel.g, 0, 0};
  const glm::ivec2 grid(sheet.columns, sheet.rows);
  for (const Image& level : sheet.levels) {
    const Image& finer = sheet.motion.empty() ? vectors : sheet.motion.back();
    const glm::ivec2 size(std::min(finer.width, level.width), std::min(finer.height, level.height));
    sheet.motion.push_back(with_cells_of(finer, grid, size / grid));
  }
  sheet.motion_scale = book.motion_scale.value_or(0);
  sheet.motion_unit = book.motion_unit;
}

Sheet load_sheet(const SheetRecipe& recipe) {
  const auto& [image, book, is_special] = recipe;
  if (!image) return cut_sheet(disc_image(!is_special), 1, 1);
  return cut_sheet(load_image(*image, is_special ? ImageContent::premultiplied_color : ImageContent::color),
                   book.columns, book.rows);
}

}  // namespace

void require_pixel_for_each_cell(const Image& image, int columns, int rows) {
  if (image.width >= columns && image.height >= rows) return;
  throw InputError(
      fmt::format("{} by {} pixels are too few for a flipbook of {} by {}", image.width, image.height, columns, rows));
}

Image shrunk(const Image& image, glm::ivec2 size) { return with_cells_of(image, {1, 1}, size); }

Sheet cut_sheet(const Image& image, int columns, int rows) {
  require_pixel_for_each_cell(image, columns, rows);
  const glm::ivec2 grid(columns, rows);
  glm::ivec2 cell = glm::ivec2(image.width, image.height) / grid;
  Sheet sheet{columns, rows, static_cast<float>(1.0 * image.height * columns / image.width / rows), {}};
  sheet.levels.push_back(with_cells_of(image, grid, cell));
  while (cell != glm::ivec2(1)) {
    cell = (cell + 1) / 2;
    sheet.levels.push_back(with_cells_of(sheet.levels.back(), grid, cell));
  }
  return sheet;
}

Sheet cut_sheet(const Image& image, const Flipbook& book) {
  Sheet sheet = cut_sheet(image, book.columns, book.rows);
  add_motion(book, sheet);
  return sheet;
}

Image disc_image(bool soft) {
  constexpr int kSide = 128;
  Image disc{kSide, kSide, {}};
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      const float radius = glm::length((glm::vec2(x, y) + 0.5F) * (2.0F / kSide) - 1.0F);
      const float inside = std::max(1 - radius * radius, 0.0F);
      disc.pixels.emplace_back(soft ? inside * inside : std::clamp((1 - radius) * kSide / 2 + 0.5F, 0.0F, 1.0F));
    }
  }
  return disc;
}

std::string SheetRecipe::identity() const {
  return fmt::format("{:?} {:?} {} {}x{} {} {}", image.value_or("").string(), book.motion_vectors.value_or("").string(),
                     is_special, book.columns, book.rows, book.motion_scale.value_or(0),
                     static_cast<int>(book.motion_unit));
}

SheetRecipe sheet_recipe_of(const Emitter& emitter) {
  if (emitter.mesh) return {};
  if (!emitter.image) return {.is_special = emitter.blend == Blend::opaque};
  return {emitter.image, emitter.flipbook.value_or(Flipbook{}), emitter.blend == Blend::premultiplied};
}

SpriteSheets load_sprite_sheets(const Scene& scene) {
  SpriteSheets loaded;
  std::map<std::string, size_t> known;
  for (size_t index = 0; index < scene.emitters.size(); ++index) {
    const SheetRecipe recipe = sheet_recipe_of(scene.emitters[index]);
    const auto [entry, is_new] = known.try_emplace(recipe.identity(), known.size());
    loaded.of_emitter.push_back(entry->second);
    if (!is_new) continue;
    KeyPath key = emitter_key(index) / "image";
    try {
      loaded.sheets.push_back(load_sheet(recipe));
      key = emitter_key(index) / "flipbook" / "motion_vectors";
      add_motion(recipe.book, loaded.sheets.back());
    } catch (const InputError& error) {
      throw key_error(scene, key, error.what());
    }
  }
  return loaded;
}

}  // namespace spindrift
