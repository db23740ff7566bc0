#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "host/files/output_file.h"
#include "host/images/unpremultiply.h"
#include "kernels/rendering/tone_map.h"
#include "spindrift/baking.h"

namespace spindrift {
namespace {

namespace fs = std::filesystem;
using Pixels = Field<glm::vec4>;

float brightest(glm::vec4 light) { return std::max({light.r, light.g, light.b}); }
glm::ivec2 cell_of(const BakedSheet& sheet) { return {sheet.frames.at(0).width, sheet.frames.at(0).height}; }

/// Raises alpha to the brightest channel, since straight alpha cannot otherwise hold additive light. This is done in
/// linear light, because a sheet is a texture and is blended there.
glm::vec4 covering(glm::vec4 light) { return {vec3(light), std::max(light.a, std::min(brightest(light), 1.0F))}; }

Image tiled(const BakedSheet& sheet, const std::function<Pixels(size_t frame)>& cell_for) {
  const glm::ivec2 cell = cell_of(sheet);
  const glm::ivec2 size = cell * sheet.grid;
  Image whole{size.x, size.y, std::vector<glm::vec4>(static_cast<size_t>(size.x) * size.y)};
  for (size_t frame = 0; frame < sheet.frames.size(); ++frame) {
    const Pixels pixels = cell_for(frame);
    const glm::ivec2 corner = cell * glm::ivec2(frame % sheet.grid.x, frame / sheet.grid.x);
    for (int y = 0; y < cell.y; ++y) std::copy_n(&pixels[{0, y}], cell.x, &whole.at(corner.x, corner.y + y));
  }
  return whole;
}

Image colors_of(const BakedSheet& sheet, AlphaMode alpha, bool is_for_screen) {
  glm::dvec4 sum(0, 0, 0, 1e-30);
  for (const Image& frame : sheet.frames) {
    for (const glm::vec4 pixel : frame.pixels) sum += covering(pixel);
  }
  return tiled(sheet, [&](size_t frame) {
    Pixels light{cell_of(sheet), sheet.frames[frame].pixels};
    if (is_for_screen) {
      for (glm::vec4& pixel : light.values) {
        pixel = {sheet.tonemap == Tonemap::filmic ? vec3(kernels::filmic<float>(vec3(pixel))) : vec3(pixel), pixel.a};
        pixel = glm::min(pixel, 1.0F);
      }
    }
    if (alpha == AlphaMode::premultiplied) return light;
    std::ranges::transform(light.values, light.values.begin(), covering);
    return unpremultiplied(std::move(light), sum / sum.a);
  });
}

/// From pixels right and down to shares of the sheet's unit, with V up.
vec2 as_uv(const BakedSheet& sheet, vec2 pixels) {
  const glm::ivec2 unit = sheet.motion_unit == MotionUnit::cell ? cell_of(sheet) : cell_of(sheet) * sheet.grid;
  return pixels * vec2(1, -1) / vec2(unit);
}

float motion_scale_of(const BakedSheet& sheet) {
  vec2 longest(0.01F);
  for (const std::vector<vec2>& motion : sheet.motions) {
    for (const vec2 move : motion) longest = glm::max(longest, glm::abs(move));
  }
  return std::max(as_uv(sheet, longest).x, -as_uv(sheet, longest).y);
}

Image motions_of(const BakedSheet& sheet, float scale) {
  return tiled(sheet, [&](size_t frame) {
    const Field<vec2> moves{cell_of(sheet), sheet.motions[frame]};
    return Pixels::made(moves.size,
                        [&](glm::ivec2 at) { return glm::vec4(as_uv(sheet, moves[at]) / scale / 2.0F + 0.5F, 0, 1); });
  });
}

void save(const Image& image, const fs::path& file, ImageContent content) {
  if (is_exr(file)) return save_exr(image, file);
  Picture picture{image.width, image.height, std::vector<Picture::Pixel>(image.pixels.size())};
  std::ranges::transform(image.pixels, picture.pixels.begin(), [&](glm::vec4 pixel) {
    pixel = glm::clamp(pixel, 0.0F, 1.0F);
    if (content == ImageContent::color)
      pixel = {kernels::to_srgb(pixel.r), kernels::to_srgb(pixel.g), kernels::to_srgb(pixel.b), pixel.a};
    return Picture::Pixel(pixel * 255.0F + 0.5F);
  });
  save_png(picture, file, content);
}

std::string clipping_notice(const BakedSheet& sheet) {
  double all = 0;
  double lost = 0;
  for (const Image& frame : sheet.frames) {
    for (const glm::vec4 pixel : frame.pixels) {
      all += brightest(pixel);
      lost += std::max(brightest(pixel) - 1, 0.0F);
    }
  }
  if (sheet.tonemap != Tonemap::none || lost <= 0.05 * all) return {};
  return fmt::format(
      "{:.0f}% of the light is past 1, which a PNG cuts off; bake to .exr, or set render.exposure or render.tonemap",
      100 * lost / all);
}

nlohmann::ordered_json describe(const BakedSheet& sheet, const fs::path& file, AlphaMode alpha) {
  constexpr std::array kLoopMethods{"none", "repeated_births", "cross_fade"};
  const glm::ivec2 cell = cell_of(sheet);
  const View& view = sheet.view;
  const double height = view.ortho_height > 0
                            ? view.ortho_height
                            : 2 * glm::distance(view.eye, view.target) * std::tan(glm::radians(view.fov) / 2);
  return {{"image", file.filename().string()},
          {"grid", {sheet.grid.x, sheet.grid.y}},
          {"cell", {cell.x, cell.y}},
          {"frames", sheet.frames.size()},
          {"fps", static_cast<double>(sheet.frames.size()) / sheet.duration},
          {"start", sheet.start},
          {"duration", sheet.duration},
          {"loop", sheet.loop != LoopMethod::none},
          {"loop_method", kLoopMethods.at(static_cast<size_t>(sheet.loop))},
          {"alpha", alpha == AlphaMode::straight ? "straight" : "premultiplied"},
          {"color_space", is_exr(file) ? "linear" : "srgb"},
          {"size", {height * cell.x / cell.y, height}},
          {"position", {view.target.x, view.target.y, view.target.z}},
          {"motion_vectors", nullptr},
          {"motion_scale", nullptr},
          {"motion_unit", nullptr}};
}

}  // namespace

void check_sheet_output(const fs::path& file) {
  if (!is_exr(file) && !is_png(file)) {
    throw InputError(fmt::format("{}: the name must end in .png or .exr", file.string()));
  }
  const OutputFile never_committed(fs::path(file).replace_extension(".json"));
}

SavedSheet save_sheet(const BakedSheet& sheet, const fs::path& file, std::optional<AlphaMode> alpha) {
  check_sheet_output(file);
  if (!alpha) alpha = is_exr(file) ? AlphaMode::premultiplied : AlphaMode::straight;
  nlohmann::ordered_json description = describe(sheet, file, *alpha);
  SavedSheet saved{{file}, {}, is_exr(file) ? "" : clipping_notice(sheet)};
  save(colors_of(sheet, *alpha, !is_exr(file)), file, ImageContent::color);
  if (!sheet.motions.empty()) {
    const fs::path name = file.stem().string() + "_motion" + file.extension().string();
    const float scale = motion_scale_of(sheet);
    save(motions_of(sheet, scale), saved.files.emplace_back(file.parent_path() / name), ImageContent::data);
    description["motion_vectors"] = name.string();
    description["motion_scale"] = scale;
    description["motion_unit"] = kNames<MotionUnit>.at(static_cast<size_t>(sheet.motion_unit));
  }
  saved.description = description.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
  OutputFile sidecar(saved.files.emplace_back(fs::path(file).replace_extension(".json")));
  sidecar.write(saved.description);
  sidecar.commit();
  return saved;
}

}  // namespace spindrift
