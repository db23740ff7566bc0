// What the walkers of the key declarations share: the kinds of value, and how to name a key in an error.
#pragma once

#include <span>
#include <type_traits>

#include "spindrift/scene.h"

namespace spindrift {

/// A key's place in a scene, with lists indexed by number: "emitter.0.rate".
struct KeyPath {
  std::string text;

  KeyPath operator/(std::string_view key) const {
    return {text.empty() ? std::string(key) : text + "." + std::string(key)};
  }
  KeyPath operator/(size_t index) const { return *this / std::to_string(index); }
};

inline KeyPath emitter_key(size_t index) { return KeyPath{"emitter"} / index; }
inline KeyPath mesh_key(size_t index) { return KeyPath{"mesh"} / index; }

/// "file:line: emitter.fire.rate: problem"
InputError key_error(const Scene& scene, const KeyPath& path, std::string_view problem);

/// "did you mean ...?" if one of `known` is close to `word`, and otherwise the list of them.
std::string suggest(std::string_view word, std::span<const std::string> known);

std::string lower_case(std::string_view text);
/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);
/// In Unicode's composed form, so that a name is the same however its accents were typed.
std::string composed(const std::string& text);

struct IgnoreKeys {
  void operator()(auto&&... /*declaration*/) {}
  void one_of(auto&&... /*declaration*/) {}
};

/// A struct with keys of its own.
template <class T>
concept Table = requires(T value, IgnoreKeys keys) { value.declare(keys); };

template <class T>
concept Number = std::is_arithmetic_v<T> && !std::is_same_v<T, bool>;

/// Walks a const table's keys. `declare` is not const, so the walker must only read.
template <Table T>
void read_keys(const T& table, auto& walker) {
  const_cast<T&>(table).declare(walker);
}

template <class... Kinds>
std::vector<std::string> type_names(const std::variant<Kinds...>& /*kind*/) {
  return {std::string(Kinds::kType)...};
}

/// What `--set` and messages call an entry of a list. Empty for one that has only its number.
template <Table T>
std::string name_of(const T& entry) {
  if constexpr (requires { entry.name.value_or(""), entry.kind; }) {
    return entry.name.value_or(type_names(entry.kind)[entry.kind.index()]);
  } else if constexpr (requires { entry.name; }) {
    return entry.name;
  }
  return {};
}

/// The place of the entry with this name.
template <Table T>
std::optional<size_t> find_named(const std::vector<T>& entries, std::string_view name) {
  for (size_t index = 0; index < entries.size(); ++index) {
    if (name_of(entries[index]) == name) return index;
  }
  return std::nullopt;
}

template <Table T>
std::vector<std::string> names_of(const std::vector<T>& entries) {
  std::vector<std::string> names;
  names.reserve(entries.size());
  for (const T& entry : entries) names.push_back(name_of(entry));
  return names;
}

/// The names in the scene's list of this key, such as "emitter". Nothing if the key is no list.
std::optional<std::vector<std::string>> names_in_list(const Scene& scene, std::string_view list);

}  // namespace spindrift
