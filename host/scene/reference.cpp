// Writes the reference page from the key declarations.

#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <typeindex>
#include <utility>

#include "host/scene/keys.h"
#include "host/scene/limits.h"

namespace spindrift {
namespace {

/// A value's type in words, and the value as TOML.
struct Wording {
  std::string type;
  std::string value;
};

struct Words {
  static Wording of(bool value) { return {"true or false", value ? "true" : "false"}; }
  template <Number T>
  static Wording of(T value) {
    return {std::is_integral_v<T> ? "whole number" : "number", fmt::format("{}", value)};
  }
  static Wording of(const std::string& text) { return {"text", text.empty() ? "" : fmt::format("\"{}\"", text)}; }
  static Wording of(const std::filesystem::path& /*file*/) { return {"file", ""}; }
  static Wording of(const std::vector<std::string>& /*names*/) { return {"list of names", ""}; }
  static Wording of(const NamedValues& /*values*/) { return {"table of numbers and vectors", ""}; }
  static Wording of(const Scale& scale) { return {"number or vector", of(scale.x).value}; }
  static Wording of(const Color& color) {
    const auto level = [](float channel) { return std::lround(channel * 255); };
    return {"colour", fmt::format("\"#{:02x}{:02x}{:02x}\"", level(color.r), level(color.g), level(color.b))};
  }
  template <class Enum>
    requires std::is_enum_v<Enum>
  static Wording of(Enum value) {
    return {fmt::format("`{}`", fmt::join(kNames<Enum>, "`, `")),
            fmt::format("\"{}\"", kNames<Enum>[static_cast<int>(value)])};
  }
  template <int Length, class T>
  static Wording of(const glm::vec<Length, T>& value) {
    return {Length == 2 ? "pair" : "vector", fmt::format("[{}]", fmt::join(&value[0], &value[0] + Length, ", "))};
  }
  template <class T>
  static Wording of(const Range<T>& range) {
    return {of(range.min).type + " or range", of(range.min).value};
  }
  template <class T>
  static Wording of(const Curve<T>& /*curve*/) {
    return {"curve of " + of(T{}).type + "s", ""};
  }
  template <class T>
  static Wording of(const Animated<T>& animated) {
    return {of(animated.value).type + ", animated", of(animated.value).value};
  }
  template <class T>
  static Wording of(const OrRandom<T>& value) {
    return {of(T{}).type + ", or `random`", of(std::get<T>(value)).value};
  }
  template <class T>
  static Wording of(const std::optional<T>& /*value*/) {
    return {of(T{}).type, ""};
  }
};

template <class T>
struct Unwrapped {
  using Type = T;
};
template <class T>
struct Unwrapped<std::optional<T>> : Unwrapped<T> {};
template <class T>
struct Unwrapped<std::vector<T>> : Unwrapped<T> {};

class Page {
 public:
  std::string write() {
    Scene scene;
    scene.declare(*this);
    text_.clear();  // the top level is only sections
    write_pending();
    return text_;
  }

  template <class T>
  void operator()(std::string_view key, const T& member, const char* description, const Limits& limits = {}) {
    using Inner = typename Unwrapped<T>::Type;
    Wording wording;
    if constexpr (Table<Inner>) {
      const std::string path = (path_ / key).text;
      const auto [section, is_new] = sections_.emplace(typeid(Inner), path);
      if (is_new) pending_.emplace_back([=, this] { write_table(Inner{}, path, path, description); });
      std::string anchor = section->second;
      std::erase(anchor, '.');
      wording.type = fmt::format("[{}](#{})", requires { member.size(); } ? "list of tables" : "table", anchor);
    } else {
      wording = Words::of(member);
    }
    if (!describe(limits).empty()) wording.type += "; " + describe(limits);
    add_row(key, wording, description);
  }

  template <class... Kinds>
  void one_of(std::string_view key, const std::variant<Kinds...>& kind, bool required) {
    const std::vector<std::string> names = type_names(kind);
    add_row(key, {fmt::format("`{}`", fmt::join(names, "`, `")), required ? "" : fmt::format("\"{}\"", names[0])},
            "Each adds the keys below.");
    (pending_.emplace_back(
         [this, path = path_.text] { write_table(Kinds{}, path, fmt::format("{}: {}", path, Kinds::kType), ""); }),
     ...);
  }

 private:
  void add_row(std::string_view key, const Wording& wording, std::string_view description) {
    text_ += fmt::format("| `{}` | {} | {} | {} |\n", key, wording.type,
                         wording.value.empty() ? "" : "`" + wording.value + "`", description);
  }

  template <Table T>
  void write_table(T table, const std::string& path, const std::string& title, std::string_view description) {
    if (std::is_empty_v<T>) return;
    const bool is_top = title.find_first_of(".:") == std::string::npos;
    text_ += fmt::format("\n{} {}\n\n{}{}| Key | Value | Default | Meaning |\n| --- | --- | --- | --- |\n",
                         is_top ? "##" : "###", title, description, description.empty() ? "" : "\n\n");
    path_ = {path};
    table.declare(*this);
    write_pending();
  }

  void write_pending() {
    for (const auto& write_section : std::exchange(pending_, {})) write_section();
  }

  std::string text_;
  KeyPath path_;
  std::vector<std::function<void()>> pending_;
  std::map<std::type_index, std::string> sections_;
};

}  // namespace

std::string scene_reference() {
  return "# Scene reference\n\nEvery key of a scene file. [Scenes](scenes.md) explains the kinds of value. This page "
         "is written by\n"
         "`spindrift info --reference`.\n" +
         Page().write();
}

}  // namespace spindrift
