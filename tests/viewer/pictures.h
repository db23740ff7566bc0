// Draws small pictures of scenes, for tests to look at.
#pragma once

#include <fmt/format.h>

#include "spindrift/color.h"
#include "tests/support.h"
#include "viewer/headless.h"
#include "viewer/renderer.h"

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

class PictureTest : public OnEachDevice {
 protected:
  void make_sheet(int width, int height, const std::function<Pixel(int, int)>& pixel_at) const {
    Picture sheet{width, height, {}};
    for (int index = 0; index < width * height; ++index) sheet.pixels.push_back(pixel_at(index % width, index / width));
    save_png(sheet, scratch_ / "sheet.png");
  }

  Scene scene_of(std::string_view toml) const {
    return parse_scene(fmt::format("{}{}", kCamera, toml), scratch_ / "scene.toml");
  }

  static std::vector<Picture> draw_at(const Scene& scene, const std::vector<double>& times, bool interop = true) {
    Simulation simulation(scene, options());
    viewer::Renderer renderer(simulation, {.try_interop = interop});
    std::vector<Picture> pictures;
    for (const double time : times) {
      renderer.draw(time, {64, 64});
      pictures.push_back(renderer.picture());
    }
    return pictures;
  }
  Picture draw(std::string_view toml, double time = 0) const { return draw_at(scene_of(toml), {time}).front(); }

 private:
  Scratch scratch_;
  viewer::Headless context_;
};

}  // namespace spindrift::tests
