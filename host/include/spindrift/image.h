// Images: reading them into linear light, and writing pictures out.
#pragma once

#include <glm/vec4.hpp>

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

namespace spindrift {

/// Linear light with premultiplied alpha, or plain data. The top row is first.
struct Image {
  static constexpr int kMaxSide = 16384;

  int width = 0;
  int height = 0;
  std::vector<glm::vec4> pixels;

  glm::vec4& at(int x, int y) { return pixels[static_cast<size_t>(y) * width + x]; }
  const glm::vec4& at(int x, int y) const { return pixels[static_cast<size_t>(y) * width + x]; }
};

enum class ImageContent : uint8_t {
  color,                // sRGB with straight alpha, whatever the file declares
  premultiplied_color,  // sRGB that already has the alpha in it
  opaque_color,         // sRGB, whose alpha is ignored
  data,                 // such as normals: the numbers as they are
};

/// Reads PNG, JPEG, TGA, BMP, HDR or EXR. Throws InputError, with the file's name and the cause.
Image load_image(const std::filesystem::path& file, ImageContent content = ImageContent::color);
Image decode_image(std::string_view bytes, std::string_view name, ImageContent content = ImageContent::color);

/// sRGB with straight alpha, as a screen or a PNG has it. The top row is first.
struct Picture {
  using Pixel = glm::vec<4, uint8_t>;

  int width = 0;
  int height = 0;
  std::vector<Pixel> pixels;

  const Pixel& at(int x, int y) const { return pixels[static_cast<size_t>(y) * width + x]; }
};

// By the extension, in any letter case.
bool is_png(const std::filesystem::path& file);
bool is_exr(const std::filesystem::path& file);

/// It is tagged as sRGB unless it holds `data`. A file that exists is replaced whole or not at all.
void save_png(const Picture& picture, const std::filesystem::path& file, ImageContent content = ImageContent::color);
/// Writes the values unconverted, as half floats. A file that exists is replaced whole or not at all.
void save_exr(const Image& image, const std::filesystem::path& file);

}  // namespace spindrift
