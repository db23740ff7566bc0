#include "cli/arguments.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "cli/terminal.h"

namespace spindrift::cli {
namespace {

template <class T>
std::optional<T> parse_number(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

/// Two whole numbers with one of `separators` between.
std::optional<std::pair<int64_t, int64_t>> parse_pair(std::string_view text, std::string_view separators) {
  const size_t middle = text.find_first_of(separators);
  if (middle == std::string_view::npos) return std::nullopt;
  const auto first = parse_number<int64_t>(text.substr(0, middle));
  const auto second = parse_number<int64_t>(text.substr(middle + 1));
  return first && second ? std::optional(std::pair(*first, *second)) : std::nullopt;
}

}  // namespace

Options Arguments::options() const {
  Options chosen{
      .threads = threads.empty() ? 0 : threads.front(), .vector_bits = vector_bits, .graphs = !no_graph, .grows = true};
  if (device == "auto") return chosen;
  chosen.device = device == "cpu" ? DeviceKind::cpu : DeviceKind::cuda;
  if (device == "cpu" || device == "cuda") return chosen;
  const auto ordinal =
      device.starts_with("cuda:") ? parse_number<int>(std::string_view(device).substr(5)) : std::nullopt;
  if (!ordinal || *ordinal < 0)
    throw InputError(fmt::format("--device: expected auto, cpu, cuda or cuda:N, not \"{}\"", device));
  chosen.cuda_device = *ordinal;
  return chosen;
}

Scene Arguments::load_unscaled() const {
  Scene loaded = load_scene(scene, settings);
  for (const std::string& text : load_meshes(loaded)) notice(text);
  return loaded;
}

Scene Arguments::load() const {
  Scene loaded = load_unscaled();
  if (count()) scale_to_count(loaded, *count());
  return loaded;
}

std::optional<double> Arguments::count() const {
  if (counts.size() > 1) throw InputError("--count: only `bench` takes a list");
  return counts.empty() ? std::nullopt : std::optional(parse_count(counts.front()));
}

BakeOptions Arguments::bake_options() const {
  const auto cells = parse_pair(grid, "xX");
  if (!cells) throw InputError(fmt::format("--grid: expected COLUMNSxROWS, such as 8x8, not \"{}\"", grid));
  const auto sides = parse_pair(parse_number<int64_t>(cell) ? cell + "x" + cell : cell, "xX");
  if (!sides) throw InputError(fmt::format("--cell: expected pixels, such as 256 or 128x256, not \"{}\"", cell));
  BakeOptions chosen = baking;
  chosen.grid = {cells->first, cells->second};
  chosen.cell = {sides->first, sides->second};
  if (motion_unit == "cell") chosen.motion_unit = MotionUnit::cell;
  return chosen;
}

std::optional<std::pair<int64_t, int64_t>> Arguments::profiled_range(int available) const {
  if (profile_frames.empty()) return std::nullopt;
  const bool is_one = parse_number<int64_t>(profile_frames).has_value();
  const auto range = parse_pair(is_one ? profile_frames + ":" + profile_frames : profile_frames, ":");
  if (!range || range->first < 0 || range->first > range->second || range->second >= available) {
    throw InputError(fmt::format("--profile-frames: expected N or FIRST:LAST, rising within 0:{}, not \"{}\"",
                                 available - 1, profile_frames));
  }
  return range;
}

glm::ivec2 Arguments::picture_size(glm::ivec2 by_default) const {
  constexpr int64_t kMaxSide = 16384;
  if (size.empty()) return by_default;
  const auto sides = parse_pair(size, "xX");
  if (!sides) throw InputError(fmt::format("--size: expected WIDTHxHEIGHT, such as 1920x1080, not \"{}\"", size));
  const auto [width, height] = *sides;
  if (std::min(width, height) < 1 || std::max(width, height) > kMaxSide) {
    throw InputError(fmt::format("--size: each side must be from 1 to the limit of {}, not {}", kMaxSide, size));
  }
  return {width, height};
}

std::pair<int64_t, int64_t> Arguments::frame_range() const {
  constexpr int64_t kLastFrame = int64_t{1} << 40;
  if (frames.empty()) throw InputError("say when: --time SECONDS, or --frames FIRST:LAST");
  const auto range = parse_pair(frames, ":");
  if (!range || range->first < 0 || range->first > range->second || range->second > kLastFrame) {
    throw InputError(
        fmt::format("--frames: expected FIRST:LAST, rising from 0 or later, such as 0:59, not \"{}\"", frames));
  }
  if (!std::isfinite(fps) || fps <= 0) throw InputError(fmt::format("--fps: must be above 0, not {}", fps));
  return *range;
}

int64_t Arguments::stop_count() const { return time ? 1 : frame_range().second - frame_range().first + 1; }

void Arguments::for_each_stop(const std::function<void(const Stop&)>& visit) const {
  if (time) return visit({*time, std::nullopt});
  const auto [first, last] = frame_range();
  for (int64_t frame = first; frame <= last; ++frame) visit({static_cast<double>(frame) / fps, frame});
}

void Arguments::require_numbered(const std::string& pattern) const {
  if (stop_count() > 1 && numbered(pattern, {0, 0}) == pattern) {
    throw InputError(
        fmt::format("{}: each frame would replace the last; put #### in the name for its number", pattern));
  }
}

double parse_count(const std::string& text) {
  const size_t suffix = text.empty() ? std::string::npos : std::string_view("kKmMgG").find(text.back());
  const bool has_suffix = suffix != std::string::npos;
  const auto number = parse_number<double>(std::string_view(text).substr(0, text.size() - (has_suffix ? 1 : 0)));
  if (!number) throw InputError(fmt::format("--count: expected a number such as 5000, 250k or 16M, not \"{}\"", text));
  const size_t thousands = has_suffix ? suffix / 2 + 1 : 0;
  return *number * std::pow(1000, thousands);
}

std::filesystem::path numbered(const std::string& pattern, const Stop& stop) {
  std::filesystem::path file = pattern;
  std::string name = file.filename();
  const size_t last = name.rfind('#');
  if (!stop.frame || last == std::string::npos) return file;
  const size_t first = name.find_last_not_of('#', last) + 1;
  const size_t digits = last + 1 - first;
  return file.parent_path() / name.replace(first, digits, fmt::format("{:0{}}", *stop.frame, digits));
}

}  // namespace spindrift::cli
