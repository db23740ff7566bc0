#include "host/scene/attribute_names.h"

#include <fmt/format.h>

#include "host/scene/keys.h"

namespace spindrift {
namespace {

constexpr size_t kMostColumns = 64;
constexpr size_t kLongestName = 64;

/// What some export already calls a column.
constexpr std::array kTaken = std::to_array<std::string_view>(
    {"emitter",       "id",       "x",        "y",     "z",   "vx",    "vy",   "vz",    "age",
     "lifetime",      "size",     "rotation", "r",     "g",   "b",     "a",    "frame", "next_frame",
     "blend",         "position", "velocity", "color", "red", "green", "blue", "alpha", "displayColor",
     "displayOpacity"});

bool is_identifier(std::string_view name) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  return name.find_first_of(kLetters) == 0 && name.size() <= kLongestName &&
         name.find_first_not_of(std::string(kLetters) + "0123456789_") == std::string_view::npos;
}

}  // namespace

std::vector<std::string> column_names(const std::string& name, int numbers) {
  return numbers == 1 ? std::vector{name} : std::vector{name + "_x", name + "_y", name + "_z"};
}

void check_attribute_names(const Scene& scene) {
  std::map<std::string, std::string> owners;  // of each column
  for (size_t index = 0; index < scene.emitters.size(); ++index) {
    const KeyPath path = emitter_key(index) / "attributes";
    size_t columns = 0;
    for (const auto& [name, value] : scene.emitters[index].attributes) {
      if (!is_identifier(name)) {
        throw key_error(scene, path / name,
                        fmt::format("a name is a letter, and then up to {} letters, digits and _", kLongestName - 1));
      }
      if (std::ranges::count(kTaken, name) > 0)
        throw key_error(scene, path / name, "every particle has this already; give it another name");
      for (const std::string& column : column_names(name, std::holds_alternative<vec3>(value) ? 3 : 1)) {
        if (++columns > kMostColumns)
          throw key_error(scene, path, fmt::format("the limit is {} numbers", kMostColumns));
        const std::string& owner = owners.try_emplace(column, name).first->second;
        if (owner == name) continue;
        throw key_error(scene, path / name,
                        fmt::format("in exports, \"{}\" has the column {} too; rename one", owner, column));
      }
    }
  }
}

}  // namespace spindrift
