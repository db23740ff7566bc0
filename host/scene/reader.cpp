#include "host/scene/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

#include "host/scene/document.h"
#include "host/scene/keys.h"

namespace spindrift {
namespace {

/// Reads one TOML value into a member of whatever type.
class ValueReader {
 public:
  ValueReader(Scene& scene, const std::filesystem::path& file, const toml::node& node, KeyPath path)
      : scene_(scene), file_(file), node_(node), path_(std::move(path)) {}

  void read(bool& value) const {
    if (!node_.is_boolean()) expected("true or false");
    value = node_.as_boolean()->get();
  }

  template <Number T>
  void read(T& value) const {
    if (!node_.is_number()) expected("a number");
    const double number =
        node_.is_integer() ? static_cast<double>(node_.as_integer()->get()) : node_.as_floating_point()->get();
    if (std::is_integral_v<T> && number != std::floor(number)) expected("a whole number");
    const bool fits = std::abs(number) <= static_cast<double>(std::numeric_limits<T>::max());
    if (!fits && (std::is_integral_v<T> || std::isfinite(number))) {
      fail(fmt::format("{} is too large; the limit is {}", number, std::numeric_limits<T>::max()));
    }
    // A double cannot hold every 64-bit seed.
    value = node_.is_integer() ? static_cast<T>(node_.as_integer()->get()) : static_cast<T>(number);
  }

  const std::string& text() const {
    if (!node_.is_string()) expected("text in quotes");
    return node_.as_string()->get();
  }

  void read(std::string& value) const { value = composed(text()); }

  void read(std::filesystem::path& value) const {
    const std::filesystem::path written = text();
    std::error_code unreadable;
    value = is_setting() && std::filesystem::exists(written, unreadable) ? written : file_.parent_path() / written;
  }

  template <class Enum>
    requires std::is_enum_v<Enum>
  void read(Enum& value) const {
    value = static_cast<Enum>(pick({kNames<Enum>.begin(), kNames<Enum>.end()}));
  }

  template <int Length, class T>
  void read(glm::vec<Length, T>& value) const {
    const toml::array& numbers = list_of(Length, fmt::format("a list of {} numbers", Length));
    for (int index = 0; index < Length; ++index) part(numbers[index]).read(value[index]);
  }

  void read(Scale& scale) const {
    if (!node_.is_number() && !node_.is_array()) expected("a number, or a list of 3 numbers");
    scale = node_.is_number() ? Scale(as<float>()) : Scale(as<vec3>());
  }

  void read(NamedValues& values) const {
    if (!node_.is_table()) expected("a table, such as { heat = 0, home = [0, 0, 0] }");
    for (const auto& [name, node] : *node_.as_table()) {
      const ValueReader reader = child(node, path_ / name.str());
      if (!node.is_number() && !node.is_array()) reader.expected("a number, or a list of 3 numbers");
      auto& value = values[std::string(name.str())];
      if (node.is_number()) value = reader.as<float>();
      if (node.is_array()) value = reader.as<vec3>();
    }
  }

  void read(MeshSource& source) const {
    if (!node_.is_string()) return read<MeshSource>(source);
    if (!is_file_name(as<std::string>())) return read(source.primitive);
    read(source.file);
  }

  void read(Color& color) const {
    constexpr const char* kForms = R"(a colour: "#rrggbb", "#rrggbbaa", [r, g, b] or [r, g, b, a])";
    std::array<float, 4> channels{1, 1, 1, 1};
    if (const toml::array* numbers = node_.as_array()) {
      if (numbers->size() != 3 && numbers->size() != 4) expected(kForms);
      for (size_t index = 0; index < numbers->size(); ++index) part((*numbers)[index]).read(channels[index]);
    } else {
      const std::string text = node_.value_or(std::string());
      if (!text.starts_with('#') || (text.size() != 7 && text.size() != 9)) expected(kForms);
      for (size_t index = 0; index < text.size() / 2; ++index) {
        const char* digits = &text[1 + 2 * index];
        uint8_t level = 0;
        if (std::from_chars(digits, digits + 2, level, 16).ptr != digits + 2) expected(kForms);
        channels[index] = static_cast<float>(level) / 255;
      }
    }
    color = {channels[0], channels[1], channels[2], channels[3]};
  }

  template <class T>
  void read(Range<T>& range) const {
    const toml::array* list = node_.as_array();
    const bool holds_numbers = list != nullptr && !list->empty() && list->front().is_number();
    if (list == nullptr || (holds_numbers && !Number<T>)) {
      range = as<T>();
      return;
    }
    const toml::array& ends = list_of(2, "one value, or a range [min, max]");
    range = {part(ends[0]).as<T>(), part(ends[1]).as<T>()};
  }

  template <class T>
  void read(CurveKey<T>& key) const {
    const toml::array& pair = list_of(2, "keys as pairs, such as [[0, a], [1, b]]");
    key = {part(pair[0]).as<double>(), part(pair[1]).as<T>()};
  }

  template <class T>
  void read(Animated<T>& animated) const {
    if (!node_.is_table()) {
      animated = as<T>();
      return;
    }
    TableReader keys(*this);
    keys("keys", animated.keys);
    keys("loop", animated.loop);
    keys.refuse_unknown();
    if (animated.keys.empty()) fail("needs at least one key, as in { keys = [[time, value], ...] }");
  }

  template <class T>
  void read(OrRandom<T>& value) const {
    if (node_.is_string()) {
      pick({"random"});
      value = Random{};
    } else {
      value = as<T>();
    }
  }

  template <class T>
  void read(std::optional<T>& value) const {
    read(value.emplace());
  }

  template <class T>
  void read(std::vector<T>& values) const {
    if (!node_.is_array()) {
      const bool is_section = path_.text.find('.') == std::string::npos;
      expected(is_section ? fmt::format("a list, each entry headed [[{}]] with two brackets", path_.text)
                          : "a list in [ ]");
    }
    for (const toml::node& entry : *node_.as_array()) {
      const ValueReader reader = Table<T> ? child(entry, path_ / values.size()) : part(entry);
      reader.read(values.emplace_back());
    }
  }

  template <Table T>
  void read(T& table) const {
    if (!node_.is_table()) expected("a table, such as { key = value }");
    TableReader keys(*this);
    table.declare(keys);
    keys.refuse_unknown();
  }

 private:
  /// Walks a struct's declarations, and reads each key that the table has.
  class TableReader {
   public:
    explicit TableReader(const ValueReader& owner) : owner_(owner), table_(*owner.node_.as_table()) {}

    void operator()(std::string_view key, auto& member, auto&&... /*description and limits*/) {
      known_.emplace_back(key);
      if (const toml::node* node = table_.get(key)) owner_.child(*node, owner_.path_ / key).read(member);
    }

    template <class... Kinds>
    void one_of(std::string_view key, std::variant<Kinds...>& kind, bool required) {
      known_.emplace_back(key);
      if (const toml::node* node = table_.get(key)) {
        const std::array<std::variant<Kinds...>, sizeof...(Kinds)> defaults{Kinds{}...};
        kind = defaults[owner_.child(*node, owner_.path_ / key).pick(type_names(kind))];
      } else if (required || !table_.empty()) {
        owner_.fail(fmt::format("needs a {}: {}", key, fmt::join(type_names(kind), ", ")));
      }
      std::visit([this](auto& chosen) { chosen.declare(*this); }, kind);
    }

    void refuse_unknown() const {
      for (const auto& [key, node] : table_) {
        if (std::ranges::find(known_, key.str()) != known_.end()) continue;
        owner_.child(node, owner_.path_ / key.str()).fail("unknown key; " + suggest(key.str(), known_));
      }
    }

   private:
    const ValueReader& owner_;
    const toml::table& table_;
    std::vector<std::string> known_;
  };

  bool is_setting() const { return !node_.source().path || *node_.source().path != file_.string(); }

  ValueReader child(const toml::node& node, const KeyPath& path) const {
    ValueReader reader(scene_, file_, node, path);
    scene_.origins[path.text] = reader.is_setting() ? fmt::format("{} with --set", file_.string())
                                                    : fmt::format("{}:{}", file_.string(), node.source().begin.line);
    return reader;
  }
  ValueReader part(const toml::node& node) const { return {scene_, file_, node, path_}; }

  template <class T>
  T as() const {
    T value{};
    read(value);
    return value;
  }

  const toml::array& list_of(size_t size, std::string_view form) const {
    if (!node_.is_array() || node_.as_array()->size() != size) expected(form);
    return *node_.as_array();
  }

  size_t pick(const std::vector<std::string>& names) const {
    const auto word = as<std::string>();
    const auto found = std::ranges::find(names, lower_case(word));
    if (found == names.end()) fail(fmt::format("unknown value \"{:.80}\"; {}", word, suggest(word, names)));
    return found - names.begin();
  }

  std::string found() const {
    if (node_.is_array()) return fmt::format("a list of {}", node_.as_array()->size());
    if (node_.is_table()) return "a table";
    std::ostringstream text;
    text << toml::toml_formatter(node_, toml::format_flags::allow_unicode_strings);
    return fmt::format("{:.80}", text.str());
  }

  [[noreturn]] void expected(std::string_view form) const {
    fail(fmt::format("expected {}, but found {}", form, found()));
  }
  [[noreturn]] void fail(std::string_view problem) const { throw key_error(scene_, path_, problem); }

  Scene& scene_;
  const std::filesystem::path& file_;
  const toml::node& node_;
  KeyPath path_;
};

}  // namespace

Scene read_scene(const toml::table& document, const std::filesystem::path& file) {
  Scene scene;
  scene.origins[""] = file.string();
  ValueReader(scene, file, document, {}).read(scene);
  return scene;
}

}  // namespace spindrift
