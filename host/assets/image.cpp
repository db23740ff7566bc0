#include "spindrift/image.h"

#include <fmt/format.h>

#include <memory>

#include "host/assets/input_file.h"
#include "spindrift/color.h"
#include "spindrift/error.h"

// Only the formats that are documented: stb's PNM reader can overrun.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#define STBI_FAILURE_USERMSG
#define STBI_MAX_DIMENSIONS (1 << 16)
#include <stb_image.h>

namespace spindrift {
namespace {

constexpr size_t kMaxImageBytes = size_t{1} << 30;
constexpr double kMaxPixels = 8192.0 * 8192;

/// Feeds stb, and stops it when it asks for more than there is. Left alone it reads zeros, and a cut-off
/// TGA, BMP or JPEG then loads as if whole.
struct Feed {
  std::string_view rest;
  bool ran_out = false;

  static int read(void* self, char* to, int size) {
    Feed& feed = *static_cast<Feed*>(self);
    // stb fills its own buffer in hope, 128 bytes at a time. Every other read is of bytes that it needs.
    constexpr int kHopefulRead = 128;
    const size_t count = feed.rest.copy(to, size);
    feed.rest.remove_prefix(count);
    feed.ran_out |= count < static_cast<size_t>(size) && (count == 0 || size != kHopefulRead);
    return static_cast<int>(count);
  }
  static void skip(void* self, int count) {
    std::string_view& rest = static_cast<Feed*>(self)->rest;
    rest.remove_prefix(std::min<size_t>(count, rest.size()));
  }
  static int at_end(void* self) { return static_cast<Feed*>(self)->rest.empty() ? 1 : 0; }
};

const std::vector<float>& linear_levels() {
  static const std::vector<float> table = [] {
    std::vector<float> levels(65536);
    for (size_t level = 0; level < levels.size(); ++level) levels[level] = to_linear(static_cast<float>(level) / 65535);
    return levels;
  }();
  return table;
}

glm::vec4 from_levels(const uint16_t* levels, ImageContent content, const std::vector<float>& linear) {
  const glm::vec4 stored = glm::vec4(levels[0], levels[1], levels[2], levels[3]) / 65535.0F;
  if (content == ImageContent::data) return stored;
  const glm::vec3 light(linear[levels[0]], linear[levels[1]], linear[levels[2]]);
  if (content == ImageContent::opaque_color) return {light, 1};
  return {content == ImageContent::color ? light * stored.a : light, stored.a};
}

}  // namespace

Image decode_image(std::string_view bytes, std::string_view name, ImageContent content) {
  const auto refuse = [&](std::string_view why) { return InputError(fmt::format("{}: {}", name, why)); };
  const auto* start = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto size = static_cast<int>(bytes.size());
  Image image;
  if (stbi_info_from_memory(start, size, &image.width, &image.height, nullptr) == 0 || image.width == 0 ||
      image.height == 0) {
    throw refuse(fmt::format("not a PNG, JPEG, TGA, BMP or HDR image of at most {} pixels a side", Image::kMaxSide));
  }
  if (std::max(image.width, std::abs(image.height)) > Image::kMaxSide ||
      1.0 * image.width * std::abs(image.height) > kMaxPixels) {
    throw refuse(fmt::format("{} by {} pixels is past the limit of {} a side and 8192² in all; scale it down",
                             image.width, image.height, Image::kMaxSide));
  }

  const stbi_io_callbacks callbacks{&Feed::read, &Feed::skip, &Feed::at_end};
  Feed feed{bytes};
  const bool is_hdr = stbi_is_hdr_from_memory(start, size) != 0;
  const std::unique_ptr<void, decltype(&stbi_image_free)> decoded(
      is_hdr ? static_cast<void*>(stbi_loadf_from_callbacks(&callbacks, &feed, &image.width, &image.height, nullptr, 4))
             : stbi_load_16_from_callbacks(&callbacks, &feed, &image.width, &image.height, nullptr, 4),
      &stbi_image_free);
  if (feed.ran_out) throw refuse("the image is cut off; copy or export it again");
  if (!decoded) throw refuse(fmt::format("the image cannot be decoded: {}", stbi_failure_reason()));

  image.pixels.resize(static_cast<size_t>(image.width) * image.height);
  const std::vector<float>& linear = linear_levels();
  for (size_t index = 0; index < image.pixels.size(); ++index) {
    image.pixels[index] = is_hdr
                              ? static_cast<const glm::vec4*>(decoded.get())[index]
                              : from_levels(static_cast<const uint16_t*>(decoded.get()) + 4 * index, content, linear);
  }
  return image;
}

Image load_image(const std::filesystem::path& file, ImageContent content) {
  return decode_image(read_file(file, kMaxImageBytes), file.string(), content);
}

}  // namespace spindrift
