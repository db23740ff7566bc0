// Draws small pictures of scenes, for tests to look at.
#pragma once

#include <fmt/format.h>

#include "spindrift/color.h"
#include "tests/support.h"
#include "viewer/headless.h"
#include "viewer/renderer.h"
#include "viewer/shared_buffer.h"

namespace spindrift::tests {

using Pixel = Picture::Pixel;

constexpr Pixel kRed(255, 0, 0, 255);
constexpr Pixel kGreen(0, 255, 0, 255);
constexpr Pixel kBlue(0, 0, 255, 255);
constexpr Pixel kWhite(255, 255, 255, 255);

/// A metre is a pixel, and the origin is the middle of the picture.
constexpr std::string_view kCamera = "[camera]\nposition = [0, 0, 100]\northo_height = 64\n";

inline int difference(Pixel a, Pixel b) {
  const glm::ivec4 gap = glm::abs(glm::ivec4(a) - glm::ivec4(b));
  return std::max({gap.r, gap.g, gap.b, gap.a});
}

inline double total_red(const Picture& picture) {
  double total = 0;
  for (const Pixel& pixel : picture.pixels) total += to_linear(pixel.r / 255.0F);
  return total;
}

/// Runs a suite of pictures on each device, with each way to draw sprites.
#define ON_EACH_PATH(Suite)                                                                             \
  INSTANTIATE_TEST_SUITE_P(gl, Suite, testing::Values(DeviceKind::cpu, DeviceKind::cuda), device_name); \
  INSTANTIATE_TEST_SUITE_P(compute, Suite, testing::Values(DeviceKind::cpu, DeviceKind::cuda), device_name)

inline const char* device_name(const testing::TestParamInfo<DeviceKind>& test) {
  return test.param == DeviceKind::cpu ? "cpu" : "cuda";
}

/// Over the 8-bit levels of all four channels, in decibels.
inline double psnr(const Picture& a, const Picture& b) {
  double squares = 0;
  for (size_t index = 0; index < a.pixels.size(); ++index) {
    const glm::dvec4 gap = glm::dvec4(a.pixels[index]) - glm::dvec4(b.pixels[index]);
    squares += glm::dot(gap, gap);
  }
  return 10 * std::log10(255.0 * 255 * 4 * a.pixels.size() / squares);
}

class PictureTest : public OnEachDevice {
 protected:
  static viewer::SpritePath path() {
    const std::string_view suite = testing::UnitTest::GetInstance()->current_test_info()->test_suite_name();
    return suite.starts_with("gl/") ? viewer::SpritePath::gl : viewer::SpritePath::compute;
  }

  void make_sheet(int width, int height, const std::function<Pixel(int, int)>& pixel_at,
                  const std::string& name = "sheet.png") const {
    Picture sheet{width, height, {}};
    for (int index = 0; index < width * height; ++index) sheet.pixels.push_back(pixel_at(index % width, index / width));
    save_png(sheet, scratch_ / name);
  }

  Scene scene_of(std::string_view toml) const {
    return parse_scene(fmt::format("{}{}", kCamera, toml), scratch_ / "scene.toml");
  }

  static std::vector<Picture> draw_at(const Scene& scene, const std::vector<double>& times, bool interop = true) {
    Simulation simulation(scene, options());
    viewer::Renderer renderer(simulation, {.try_interop = interop, .sprites = path()});
    std::vector<Picture> pictures;
    for (const double time : times) {
      renderer.draw(time, {64, 64});
      pictures.push_back(renderer.picture());
    }
    return pictures;
  }
  Picture draw(std::string_view toml, double time = 0) const { return draw_at(scene_of(toml), {time}).front(); }
  Image draw_light(std::string_view toml, glm::ivec2 size = {64, 64}) const {
    Simulation simulation(scene_of(toml), options());
    viewer::Renderer renderer(simulation, {.sprites = path()});
    renderer.draw(0, size);
    return renderer.image();
  }

 private:
  Scratch scratch_;
  viewer::Headless context_;
};

}  // namespace spindrift::tests
