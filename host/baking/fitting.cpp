// Fits the camera for a bake. Particle positions give a first guess, and rendered pictures refine it, since only they
// show stretch, spin and transparent margins.

#include "host/baking/fitting.h"

#include "spindrift/framing.h"

namespace spindrift {
namespace {

constexpr int kMostLooks = 8;
constexpr float kFaintest = 1.0F / 2048;  // under two levels of sRGB
constexpr float kClearPixels = 2;         // round each cell, against filters that reach into its neighbour

/// The bounds of everything visible at these times, in pixels from the top left.
std::optional<Bounds> lit_area(const Bake::Draw& draw, const std::vector<double>& times, const View& view,
                               glm::ivec2 size) {
  Bounds area;
  for (const double time : times) {
    const Image image = draw(time, size, view);
    for (int y = 0; y < size.y; ++y) {
      for (int x = 0; x < size.x; ++x) {
        if (glm::any(glm::greaterThan(image.at(x, y), glm::vec4(kFaintest)))) area.add(vec3(x, y, 0) + 0.5F, 0.5F);
      }
    }
  }
  return area.min.x <= area.max.x ? std::optional(area) : std::nullopt;
}

std::optional<View> first_guess(Simulation& simulation, const std::vector<double>& times, View side, float aspect) {
  constexpr float kMargin = 1.3F;
  Bounds all;
  for (const double time : times) {
    simulation.advance_to(time);
    if (const std::optional<Bounds> bounds = present_bounds(simulation)) {
      all.add(bounds->min);
      all.add(bounds->max);
    }
  }
  if (all.min.x > all.max.x) return std::nullopt;
  const float distance = 4 * std::max(glm::distance(all.min, all.max), 1e-3F);
  const vec3 centre = all.min / 2.0F + all.max / 2.0F;
  side = {centre - distance * side.forward(), centre, side.fov, 1};
  side.ortho_height = kMargin * framing(all, side, {}, aspect).zoom;
  return side;
}

}  // namespace

std::optional<View> fit_view(Simulation& simulation, const Bake::Draw& draw, const std::vector<double>& times,
                             View side, glm::ivec2 cell) {
  const glm::ivec2 size = glm::max(glm::ivec2(vec2(cell) * 192.0F / static_cast<float>(std::max(cell.x, cell.y))), 16);
  const float aspect = static_cast<float>(cell.x) / static_cast<float>(cell.y);
  const vec2 usable = glm::max(1.0F - 2 * kClearPixels / vec2(cell), 0.5F);
  std::optional<View> view = first_guess(simulation, times, side, aspect);
  for (int look = 0; view && look < kMostLooks; ++look) {
    const std::optional<Bounds> area = lit_area(draw, times, *view, size);
    if (!area) return std::nullopt;
    if (area->min.x == 0 || area->min.y == 0 || area->max.x == size.x || area->max.y == size.y) {
      view->ortho_height *= 2;
      continue;
    }
    const float metres = view->ortho_height / static_cast<float>(size.y);  // in a pixel
    const vec2 middle = (vec2(area->min + area->max) - vec2(size)) / 2.0F * metres;
    const vec3 shift = vec3(middle.x, -middle.y, 0) * glm::mat3(view->world_to_eye());
    const vec2 extent = (vec2(area->max - area->min) + 1.0F) * metres / usable;
    const float height = std::max(extent.y, extent.x / aspect);
    const bool was_too_coarse = height < view->ortho_height / 4;
    view = {view->eye + shift, view->target + shift, view->fov, was_too_coarse ? 1.5F * height : height};
    if (!was_too_coarse) break;
  }
  return view;
}

}  // namespace spindrift
