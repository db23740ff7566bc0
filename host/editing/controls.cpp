#include "spindrift/controls.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "host/scene/document.h"
#include "host/scene/keys.h"

namespace spindrift {
namespace {

using Kind = Control::Kind;
using Form = Control::Form;

/// Converts through the shortest decimal form, so that 0.1F becomes 0.1 and not 0.10000000149.
template <Number T>
double as_written(T value) {
  const std::string digits = fmt::format("{}", value);
  double number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

/// Adds a value of any type to a control.
struct Filler {
  Control& control;
  const std::filesystem::path& folder;

  void add(Kind kind, std::vector<double> numbers) const {
    control.kind = kind;
    control.rows.push_back({std::move(numbers)});
  }

  void fill(bool value) const { add(Kind::flag, {value ? 1.0 : 0.0}); }
  void fill(const std::string& text) const { control.text = as_toml_string(text); }
  void fill(const std::filesystem::path& file) const { fill(file.lexically_proximate(folder).string()); }
  void fill(const Scale& scale) const { fill(vec3(scale)); }
  void fill(Random /*word*/) const { fill(std::string("random")); }
  void fill(const Color& color) const {
    add(Kind::color, {as_written(color.r), as_written(color.g), as_written(color.b), as_written(color.a)});
  }
  void fill(const NamedValues& values) const {
    std::vector<std::string> entries;
    for (const auto& [name, value] : values) {
      const vec3* vector = std::get_if<vec3>(&value);
      entries.push_back(vector != nullptr ? fmt::format("{} = [{}, {}, {}]", name, vector->x, vector->y, vector->z)
                                          : fmt::format("{} = {}", name, std::get<float>(value)));
    }
    control.text = fmt::format("{{ {} }}", fmt::join(entries, ", "));
  }
  void fill(const std::vector<std::string>& names) const {
    std::vector<std::string> quoted(names.size());
    std::ranges::transform(names, quoted.begin(), as_toml_string);
    control.text = fmt::format("[{}]", fmt::join(quoted, ", "));
  }
  template <Number T>
  void fill(T value) const {
    const bool can_slide = std::abs(static_cast<double>(value)) < (std::is_integral_v<T> ? 0x1p53 : Limits::kLargest);
    if (!can_slide) control.text = fmt::format("{}", value);
    add(std::is_integral_v<T> ? Kind::whole_number : Kind::number, {as_written(value)});
    if (!can_slide) control.kind = Kind::text;
  }
  template <class Enum>
    requires std::is_enum_v<Enum>
  void fill(Enum value) const {
    control.choices.assign(kNames<Enum>.begin(), kNames<Enum>.end());
    add(Kind::choice, {static_cast<double>(value)});
  }
  template <int Length, class T>
  void fill(const glm::vec<Length, T>& value) const {
    std::vector<double> numbers(Length);
    for (int index = 0; index < Length; ++index) numbers[index] = as_written(value[index]);
    add(std::is_integral_v<T> ? Kind::whole_number : Kind::number, numbers);
  }
  template <class T>
  void fill(const Range<T>& range) const {
    control.form = Form::range;
    fill(range.min);
    fill(range.max);
  }
  template <class T>
  void fill(const Curve<T>& curve) const {
    control.form = Form::curve;
    for (const CurveKey<T>& key : curve) {
      fill(key.value);
      control.rows.back().at = key.at;
    }
  }
  template <class T>
  void fill(const Animated<T>& animated) const {
    if (animated.keys.empty()) return fill(animated.value);
    fill(animated.keys);
    control.form = Form::animation;
    control.loops = animated.loop;
  }
  template <class T>
  void fill(const OrRandom<T>& value) const {
    std::visit([this](const auto& held) { this->fill(held); }, value);
  }
};

/// Walks a table's declarations.
struct Lister {
  ControlGroup& group;
  const std::filesystem::path& folder;

  std::string path_of(std::string_view key) const { return (KeyPath{group.path} / key).text; }

  Control& add_control(std::string_view key, const char* description, const Limits& limits) const {
    return group.controls.emplace_back(Control{std::string(key), path_of(key), description, limits});
  }
  void add_group(const Table auto& table, ControlGroup inner) const {
    Lister lister{group.groups.emplace_back(std::move(inner)), folder};
    read_keys(table, lister);
  }

  template <class T>
  void operator()(std::string_view key, const T& member, const char* description, const Limits& limits = {}) const {
    if constexpr (Table<T>) {
      add_group(member, {std::string(key), path_of(key), description});
    } else if (key != "name") {  // a name is not editable, since paths are made of names
      Filler{add_control(key, description, limits), folder}.fill(member);
    }
  }

  template <class T>
  void operator()(std::string_view key, const std::optional<T>& member, const char* description,
                  const Limits& limits = {}) const {
    if (member) return (*this)(key, *member, description, limits);
    if (key != "name") add_control(key, description, limits);
  }

  template <Table T>
  void operator()(std::string_view key, const std::vector<T>& entries, const char* description) const {
    if (entries.empty() && !group.path.empty()) add_control(key, description, {});
    const std::vector<std::string> names = names_of(entries);
    for (size_t index = 0; index < entries.size(); ++index) {
      const std::string& name = names[index];
      const bool picks_it =
          !name.empty() && name.find_first_of(".=") == std::string::npos && std::ranges::count(names, name) == 1;
      const std::string word = picks_it ? name : std::to_string(index);
      const std::string label = fmt::format("{} {}", key, name.empty() ? word : name);
      add_group(entries[index], {label, path_of(key) + "." + word, description});
    }
  }

  /// A required type, such as a force's, defines the entry, so it gets no control.
  void one_of(std::string_view key, const auto& kind, bool required) const {
    if (!required) {
      group.controls.push_back({.key = std::string(key),
                                .path = group.path,
                                .description = "Another type starts from its own defaults.",
                                .kind = Kind::type,
                                .rows = {{{static_cast<double>(kind.index())}}},
                                .choices = type_names(kind)});
    }
    std::visit([this](const auto& held) { read_keys(held, *this); }, kind);
  }
};

std::string color_text(const std::vector<double>& channels) {
  std::string hex;
  for (const double channel : channels) {
    const double level = std::round(channel * 255);
    if (std::abs(channel * 255 - level) > 1e-3) return fmt::format("[{}]", fmt::join(channels, ", "));
    hex += fmt::format("{:02x}", static_cast<int>(level));
  }
  return fmt::format("\"#{}\"", hex.ends_with("ff") ? hex.substr(0, 6) : hex);
}

std::string row_text(const Control& control, const Control::Row& row) {
  const auto chosen = [&] { return as_toml_string(control.choices.at(static_cast<size_t>(row.numbers[0]))); };
  if (control.kind == Kind::color) return color_text(row.numbers);
  if (control.kind == Kind::flag) return row.numbers[0] != 0 ? "true" : "false";
  if (control.kind == Kind::choice) return chosen();
  if (control.kind == Kind::type) return fmt::format("{{ {} = {} }}", control.key, chosen());
  const std::string numbers = fmt::format("{}", fmt::join(row.numbers, ", "));
  return row.numbers.size() == 1 ? numbers : "[" + numbers + "]";
}

}  // namespace

std::string Control::value() const {
  if (kind == Kind::text) return text;
  if (form == Form::single || (form == Form::range && rows[0].numbers == rows[1].numbers))
    return row_text(*this, rows[0]);
  std::vector<std::string> items;
  items.reserve(rows.size());
  for (const Row& row : rows) {
    items.push_back(form == Form::range ? row_text(*this, row) : fmt::format("[{}, {}]", row.at, row_text(*this, row)));
  }
  const std::string list = fmt::format("[{}]", fmt::join(items, ", "));
  return form == Form::animation ? fmt::format("{{ keys = {}{} }}", list, loops ? ", loop = true" : "") : list;
}

void Control::keep_in_order(size_t moved_row) {
  if (form != Form::range || kind == Kind::color) return;
  for (size_t index = 0; index < rows[0].numbers.size(); ++index) {
    if (rows[0].numbers[index] > rows[1].numbers[index])
      rows[1 - moved_row].numbers[index] = rows[moved_row].numbers[index];
  }
}

ControlGroup controls_of(const Scene& scene, const std::filesystem::path& folder) {
  ControlGroup all;
  Lister lister{all, folder};
  read_keys(scene, lister);
  return all;
}

}  // namespace spindrift
