#include <png.h>
#include <zlib.h>

#include <stdexcept>
#include <string>

#include "host/files/output_file.h"
#include "host/scene/keys.h"
#include "spindrift/image.h"

namespace spindrift {
namespace {

/// libpng reports failure by longjmp, so nothing here has a destructor, and `bytes` must have enough capacity already.
bool encode(const Picture& picture, ImageContent content, std::string& bytes) {
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop header = png_create_info_struct(png);
  if (header == nullptr || setjmp(png_jmpbuf(png)) != 0) {
    png_destroy_write_struct(&png, &header);
    return false;
  }
  const auto append = [](png_structp self, png_bytep data, size_t size) {
    static_cast<std::string*>(png_get_io_ptr(self))->append(reinterpret_cast<const char*>(data), size);
  };
  png_set_write_fn(png, &bytes, append, [](png_structp /*self*/) {});
  png_set_IHDR(png, header, picture.width, picture.height, 8, PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (content != ImageContent::data) png_set_sRGB(png, header, PNG_sRGB_INTENT_PERCEPTUAL);
  // Particles are noise to a compressor, and searching it for repeats takes longer than drawing them.
  png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
  png_set_compression_strategy(png, Z_RLE);
  png_write_info(png, header);
  for (int y = 0; y < picture.height; ++y) png_write_row(png, &picture.at(0, y).r);
  png_write_end(png, nullptr);
  png_destroy_write_struct(&png, &header);
  return true;
}

}  // namespace

bool is_png(const std::filesystem::path& file) { return extension_of(file) == ".png"; }

void save_png(const Picture& picture, const std::filesystem::path& file, ImageContent content) {
  std::string bytes;
  bytes.reserve(6 * picture.pixels.size() + 1024);
  if (!encode(picture, content, bytes)) throw std::runtime_error(file.string() + ": cannot be encoded");
  OutputFile output(file);
  output.write(bytes);
  output.commit();
}

}  // namespace spindrift
