#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <glm/common.hpp>

#include <algorithm>

#include "host/files/output_file.h"
#include "host/scene/keys.h"
#include "spindrift/image.h"

namespace spindrift {

bool is_exr(const std::filesystem::path& file) { return extension_of(file) == ".exr"; }

void save_exr(const Image& image, const std::filesystem::path& file) {
  std::vector<Imf::Rgba> halves(image.pixels.size());
  std::ranges::transform(image.pixels, halves.begin(), [](glm::vec4 light) {
    light = glm::min(light, float{HALF_MAX});
    return Imf::Rgba(light.r, light.g, light.b, light.a);
  });
  Imf::StdOSStream bytes;
  {
    Imf::RgbaOutputFile encoder(bytes, Imf::Header(image.width, image.height), Imf::WRITE_RGBA);
    encoder.setFrameBuffer(halves.data(), 1, image.width);
    encoder.writePixels(image.height);
  }
  OutputFile output(file);
  output.write(bytes.str());
  output.commit();
}

}  // namespace spindrift
