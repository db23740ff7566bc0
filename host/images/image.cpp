#include "spindrift/image.h"

#include <IexBaseExc.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>
#include <fmt/format.h>

#include <memory>

#include "host/scene/input_file.h"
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
    // stb refills its buffer speculatively, 128 bytes at a time. Any other read is of bytes that it needs.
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

void require_within_limits(int64_t width, int64_t height, std::string_view name) {
  if (std::max(width, height) <= Image::kMaxSide && 1.0 * width * height <= kMaxPixels) return;
  throw InputError(fmt::format("{}: {} by {} pixels is past the limit of {} a side and 8192² in all; scale it down",
                               name, width, height, Image::kMaxSide));
}

/// An EXR is linear and premultiplied already.
Image decode_exr(std::string_view bytes, std::string_view name, ImageContent content) try {
  Imf::StdISStream stream;
  stream.str(std::string(bytes));
  Imf::RgbaInputFile decoder(stream);
  const Imath::Box2i window = decoder.dataWindow();
  require_within_limits(int64_t{window.max.x} - window.min.x + 1, int64_t{window.max.y} - window.min.y + 1, name);
  if (decoder.channels() == 0) throw InputError(fmt::format("{}: it has no R, G, B or Y channel", name));
  Image image{window.size().x + 1, window.size().y + 1, {}};
  std::vector<Imf::Rgba> halves(static_cast<size_t>(image.width) * image.height);
  decoder.setFrameBuffer(Imf::ComputeBasePointer(halves.data(), window), 1, image.width);
  decoder.readPixels(window.min.y, window.max.y);
  const auto finite = [](float value, float most) { return value > 0 ? std::min(value, most) : 0; };
  image.pixels.reserve(halves.size());
  for (const Imf::Rgba& pixel : halves) {
    image.pixels.emplace_back(finite(pixel.r, HALF_MAX), finite(pixel.g, HALF_MAX), finite(pixel.b, HALF_MAX),
                              content == ImageContent::opaque_color ? 1 : finite(pixel.a, 1));
  }
  return image;
} catch (const Iex::BaseExc& error) {
  throw InputError(fmt::format("{}: the image cannot be decoded: {}", name, error.what()));
}

}  // namespace

Image decode_image(std::string_view bytes, std::string_view name, ImageContent content) {
  if (bytes.size() >= 4 && Imf::isImfMagic(&bytes.front())) return decode_exr(bytes, name, content);
  const auto refuse = [&](std::string_view why) { return InputError(fmt::format("{}: {}", name, why)); };
  const auto* start = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto size = static_cast<int>(bytes.size());
  Image image;
  if (stbi_info_from_memory(start, size, &image.width, &image.height, nullptr) == 0 || image.width == 0 ||
      image.height == 0) {
    throw refuse(
        fmt::format("not a PNG, JPEG, TGA, BMP, HDR or EXR image of at most {} pixels a side", Image::kMaxSide));
  }
  require_within_limits(image.width, std::abs(image.height), name);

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
