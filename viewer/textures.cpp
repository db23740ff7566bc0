#include "viewer/textures.h"

#include <bit>

namespace spindrift::viewer {

GlObject upload_image(const Image& image) {
  const auto levels = static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(image.width, image.height))));
  GlObject texture = make_texture(GL_TEXTURE_2D, GL_RGBA16F, {image.width, image.height}, levels);
  glTextureSubImage2D(texture, 0, 0, 0, image.width, image.height, GL_RGBA, GL_FLOAT, image.pixels.data());
  glGenerateTextureMipmap(texture);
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
