#include <png.h>

#include <stdexcept>
#include <string>

#include "host/export/output_file.h"
#include "host/scene/keys.h"
#include "spindrift/image.h"

namespace spindrift {

bool is_png(const std::filesystem::path& file) { return lower_case(file.extension().string()) == ".png"; }

void save_png(const Picture& picture, const std::filesystem::path& file) {
  png_image header{};
  header.version = PNG_IMAGE_VERSION;
  header.width = picture.width;
  header.height = picture.height;
  header.format = PNG_FORMAT_RGBA;
  header.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&header, bytes.data(), &size, 0, picture.pixels.data(), 0, nullptr) == 0) {
    throw std::runtime_error(file.string() + ": cannot be encoded: " + header.message);
  }
  OutputFile output(file);
  output.write({bytes.data(), size});
  output.commit();
}

}  // namespace spindrift
