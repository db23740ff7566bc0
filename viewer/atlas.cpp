#include "viewer/atlas.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "spindrift/error.h"

namespace spindrift::viewer {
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

Atlas::Atlas(std::span<const Sheet> sheets) {
  std::vector<const Image*> images;
  std::vector<glm::vec4> levels;  // the corner, then the size of a cell
  for (const Sheet& sheet : sheets) {
    const auto first = static_cast<int>(images.size());
    entries_.push_back(
        {first, first + static_cast<int>(sheet.levels.size()) - 1, sheet.columns, sheet.columns * sheet.rows - 1});
    for (const Image& level : sheet.levels) {
      images.push_back(&level);
      levels.emplace_back(0, 0, level.width / sheet.columns, level.height / sheet.rows);
    }
  }

  glm::ivec2 size;
  const std::vector<glm::ivec2> corners = shelve(images, size);
  if (const int64_t limit = gl_limit(GL_MAX_RECTANGLE_TEXTURE_SIZE); std::max(size.x, size.y) > limit) {
    throw InputError(
        fmt::format("the scene's sheets need a texture of {} by {}, and the limit of {} is {} a side; scale them down",
                    size.x, size.y, gl_renderer(), limit));
  }
  // Its coordinates are in pixels, so a sample can stop exactly at the middle of a cell's last one.
  texture_ = make_texture(GL_TEXTURE_RECTANGLE, GL_RGBA16F, size);
  glClearTexImage(texture_, 0, GL_RGBA, GL_FLOAT, nullptr);
  for (size_t index = 0; index < images.size(); ++index) {
    glTextureSubImage2D(texture_, 0, corners[index].x, corners[index].y, images[index]->width, images[index]->height,
                        GL_RGBA, GL_FLOAT, images[index]->pixels.data());
    levels[index] += glm::vec4(corners[index], 0, 0);
  }
  levels_ = make_buffer<glm::vec4>(levels);
}

void Atlas::bind() const {
  glBindTextureUnit(0, texture_);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, levels_);
}

}  // namespace spindrift::viewer
