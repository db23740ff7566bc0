#include "viewer/textures.h"

#include <bit>

#include "spindrift/sheet.h"

namespace spindrift::viewer {

GlObject upload_image(const Image& image) {
  const auto levels = static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(image.width, image.height))));
  GlObject texture = make_texture(GL_TEXTURE_2D, GL_RGBA16F, {image.width, image.height}, levels);
  // A software driver would compile shaders for glGenerateTextureMipmap, which takes far longer than this.
  Image smaller;
  for (int level = 0; level < levels; ++level) {
    const Image& own = level == 0 ? image : smaller;
    glTextureSubImage2D(texture, level, 0, 0, own.width, own.height, GL_RGBA, GL_FLOAT, own.pixels.data());
    smaller = shrunk(own, {std::max(own.width / 2, 1), std::max(own.height / 2, 1)});
  }
  return texture;
}

GlObject make_sampler(std::array<Wrap, 2> wrap) {
  constexpr std::array kModes{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
  GLuint name = 0;
  glCreateSamplers(1, &name);
  glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  glSamplerParameteri(name, GL_TEXTURE_WRAP_S, kModes[static_cast<int>(wrap[0])]);
  glSamplerParameteri(name, GL_TEXTURE_WRAP_T, kModes[static_cast<int>(wrap[1])]);
  return {name, [](GLuint owned) { glDeleteSamplers(1, &owned); }};
}

}  // namespace spindrift::viewer
