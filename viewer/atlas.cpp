#include "viewer/atlas.h"

#include <fmt/format.h>

#include "spindrift/error.h"

namespace spindrift::viewer {

Atlas::Atlas(const SheetAtlas& sheets) : entries_(sheets.entries), levels_(make_buffer<glm::vec4>(sheets.levels)) {
  const glm::ivec2 size(sheets.image.width, sheets.image.height);
  if (const int64_t limit = gl_limit(GL_MAX_RECTANGLE_TEXTURE_SIZE); std::max(size.x, size.y) > limit) {
    throw InputError(
        fmt::format("the scene's sheets need a texture of {} by {}, and the limit of {} is {} a side; scale them down",
                    size.x, size.y, gl_renderer(), limit));
  }
  // Its coordinates are in pixels, so a sample can stop exactly at the middle of a cell's last one.
  texture_ = make_texture(GL_TEXTURE_RECTANGLE, GL_RGBA16F, size);
  glTextureSubImage2D(texture_, 0, 0, 0, size.x, size.y, GL_RGBA, GL_FLOAT, sheets.image.pixels.data());
}

void Atlas::bind() const {
  glBindTextureUnit(0, texture_);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, levels_);
}

}  // namespace spindrift::viewer
