#include "host/scene/keys.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <numeric>

namespace spindrift {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t column = 1; column <= b.size(); ++column) {
      const size_t replaced = diagonal + (letter == b[column - 1] ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

struct ListNames {
  std::string_view list;
  std::optional<std::vector<std::string>> names;

  template <class Member>
  void operator()(std::string_view key, const Member& member, const char* /*description*/) {
    if constexpr (!Table<Member>) {
      if (key == list) names = names_of(member);
    }
  }
};

/// Replaces an entry's index in `path` with its name, if that name is unique.
std::string label_of(const Scene& scene, const std::string& path) {
  const std::string list = path.substr(0, path.find('.'));
  const std::vector<std::string> names = names_in_list(scene, list).value_or(std::vector<std::string>());
  for (size_t index = 0; index < names.size(); ++index) {
    const std::string entry = (KeyPath{list} / index).text;
    if ((path + ".").starts_with(entry + ".") && !names[index].empty() &&
        std::ranges::count(names, names[index]) == 1) {
      return list + "." + names[index] + path.substr(entry.size());
    }
  }
  return path;
}

}  // namespace

std::optional<std::vector<std::string>> names_in_list(const Scene& scene, std::string_view list) {
  ListNames walker{list, {}};
  read_keys(scene, walker);
  return walker.names;
}

InputError key_error(const Scene& scene, const KeyPath& path, std::string_view problem) {
  // A key that was left at its default is blamed on the nearest table that was written.
  std::string written = path.text;
  while (!written.empty() && !scene.origins.contains(written)) {
    const size_t dot = written.rfind('.');
    written.resize(dot == std::string::npos ? 0 : dot);
  }
  const std::string origin = scene.origins.contains(written) ? scene.origins.at(written) + ": " : "";
  return InputError(fmt::format("{}{:.200}: {}", origin, label_of(scene, path.text), problem));
}

std::string composed(const std::string& text) {
  const std::unique_ptr<uint8_t, void (*)(void*)> result(utf8proc_NFC(reinterpret_cast<const uint8_t*>(text.c_str())),
                                                         &std::free);
  return result ? reinterpret_cast<const char*>(result.get()) : text;
}

std::string extension_of(const std::filesystem::path& file) { return lower_case(file.extension().string()); }

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  return lower;
}

std::string suggest(std::string_view word, std::span<const std::string> known) {
  if (known.empty()) return "there are none";
  const std::string typed = lower_case(word.substr(0, 64));
  const auto distance = [&](const std::string& name) { return edit_distance(typed, lower_case(name)); };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  if (distance(nearest) <= std::max<size_t>(2, typed.size() / 3)) return fmt::format("did you mean \"{}\"?", nearest);
  return fmt::format("the choices are {}", fmt::join(known, ", "));
}

}  // namespace spindrift
