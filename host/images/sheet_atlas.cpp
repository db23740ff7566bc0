#include <glm/glm.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "spindrift/sheet.h"

namespace spindrift {
namespace {

/// Puts the images on shelves, tallest first, and returns each one's corner. `size` becomes that of the whole.
std::vector<glm::ivec2> shelve(const std::vector<const Image*>& images, glm::ivec2& size) {
  double area = 0;
  size = {1, 1};
  for (const Image* image : images) {
    area += 1.0 * image->width * image->height;
    size.x = std::max(size.x, image->width);
  }
  size.x = std::max(size.x, static_cast<int>(std::sqrt(area)));

  std::vector<size_t> order(images.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t index) { return images[index]->height; });
  std::vector<glm::ivec2> corners(images.size());
  glm::ivec2 next(0);
  for (const size_t index : order) {
    if (next.x + images[index]->width > size.x) next = {0, size.y};
    corners[index] = next;
    next.x += images[index]->width;
    size.y = std::max(size.y, next.y + images[index]->height);
  }
  return corners;
}

}  // namespace

SheetAtlas pack_sheets(std::span<const Sheet> sheets) {
  SheetAtlas atlas;
  std::vector<const Image*> images;
  for (const Sheet& sheet : sheets) {
    const auto first = static_cast<int>(images.size());
    for (const std::vector<Image>* levels : {&sheet.levels, &sheet.motion}) {
      for (const Image& level : *levels) {
        images.push_back(&level);
        atlas.levels.emplace_back(0, 0, level.width / sheet.columns, level.height / sheet.rows);
      }
    }
    const int coarser_levels = static_cast<int>(sheet.levels.size()) - 1;
    const float octaves = std::log2(std::max({atlas.levels[first].z, atlas.levels[first].w, 2.0F}));
    const vec2 cells_in_unit = sheet.motion_unit == MotionUnit::cell ? vec2(1) : vec2(sheet.columns, sheet.rows);
    atlas.entries.push_back({first, first + coarser_levels, sheet.columns, sheet.columns * sheet.rows - 1,
                             sheet.motion_scale * cells_in_unit, static_cast<int>(sheet.motion.size()),
                             static_cast<float>(coarser_levels) / octaves});
  }

  glm::ivec2 size;
  const std::vector<glm::ivec2> corners = shelve(images, size);
  atlas.image = {size.x, size.y, std::vector(static_cast<size_t>(size.x) * size.y, glm::vec4(0))};
  for (size_t index = 0; index < images.size(); ++index) {
    constexpr float kLargestHalf = 65504;
    const glm::ivec2 corner = corners[index];
    for (int y = 0; y < images[index]->height; ++y) {
      const std::span row(&images[index]->at(0, y), images[index]->width);
      std::ranges::transform(row, &atlas.image.at(corner.x, corner.y + y),
                             [&](glm::vec4 texel) { return glm::min(texel, kLargestHalf); });
    }
    atlas.levels[index] += glm::vec4(corner, 0, 0);
  }
  return atlas;
}

}  // namespace spindrift
