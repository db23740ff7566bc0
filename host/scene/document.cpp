#include "host/scene/document.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <sstream>

#include "host/scene/key_depth.h"
#include "host/scene/keys.h"

namespace spindrift {
namespace {

/// What an entry is called in the file, or by default.
std::string entry_name(const toml::node& entry, std::string_view list) {
  const toml::node_view view(entry);
  return composed(view["name"].value_or(lower_case(view["type"].value_or(list))));
}

/// Picks an entry by the name or number that `rest` starts with, and takes that off. Names may have dots.
toml::node& pick_entry(toml::array& entries, std::string_view list, std::string_view& rest) {
  std::vector<std::string> names;
  std::string longest;
  for (const toml::node& entry : entries) {
    const std::string& name = names.emplace_back(entry_name(entry, list));
    if (rest.starts_with(name + ".") && name.size() > longest.size()) longest = name;
  }
  const std::string_view word = longest.empty() ? rest.substr(0, rest.find('.')) : std::string_view(longest);
  if (word.size() == rest.size())
    throw InputError(fmt::format("name an entry and then its key, as in {}.NAME.KEY", list));
  rest.remove_prefix(word.size() + 1);

  const auto matches = std::ranges::count(names, word);
  if (matches > 1) {
    throw InputError(
        fmt::format("{} entries are called \"{}\"; give each a name, or use its number from 0", matches, word));
  }
  if (matches == 1) return entries[std::ranges::find(names, word) - names.begin()];
  size_t number = entries.size();
  if (std::from_chars(word.begin(), word.end(), number).ptr == word.end() && number < entries.size())
    return entries[number];
  throw InputError(fmt::format("no {} is called \"{}\"; {}", list, word, suggest(word, names)));
}

void assign(toml::table& table, std::string_view key, const std::string& value) {
  refuse_deep_keys(value, "the value");
  try {
    toml::table parsed = toml::parse("value = " + value);
    if (parsed.size() == 1) {
      table.insert_or_assign(key, std::move(*parsed.get("value")));
      return;
    }
  } catch (const toml::parse_error& error) {
    if (value.starts_with('[') || value.starts_with('{')) throw InputError(std::string(error.description()));
  }
  table.insert_or_assign(key, value);
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

struct Place {
  toml::table* table;
  std::string_view key;
};

/// Each table from the document down to the key. Those that are missing are made.
std::vector<Place> way_to(toml::table& document, std::string_view rest) {
  std::vector<Place> way;
  toml::table* table = &document;
  for (size_t dot = rest.find('.'); dot != std::string_view::npos; dot = rest.find('.')) {
    const std::string_view key = rest.substr(0, dot);
    rest.remove_prefix(dot + 1);
    if (table == &document && !table->contains(key) && names_in_list({}, key)) {
      throw InputError(fmt::format("the scene has no {}", key));
    }
    // A path is not TOML: every dot divides it, even between quotes.
    if (way.size() >= kMaxKeyParts)
      throw InputError(fmt::format("it has more parts than the limit of {}", kMaxKeyParts));
    way.push_back({table, key});
    toml::node* node = &table->emplace<toml::table>(key).first->second;
    if (key == "mesh" && node->is_string()) {  // a mesh that was given by its name alone
      toml::table spelt_out;
      const bool is_file = is_file_name(node->as_string()->get());
      spelt_out.insert(is_file ? "file" : "primitive", std::move(*node->as_string()),
                       toml::preserve_source_value_flags);
      node = &table->insert_or_assign(key, std::move(spelt_out)).first->second;
    }
    if (node->is_array_of_tables()) node = &pick_entry(*node->as_array(), key, rest);
    table = node->as_table();
    if (table == nullptr) throw InputError(fmt::format("\"{}\" has no keys of its own; set it whole", key));
  }
  way.push_back({table, rest});
  return way;
}

/// Formats a value as one line of TOML. toml++ would spread it over lines, and write 0.1 with 17 digits.
std::string as_one_line(const toml::node& node) {
  std::vector<std::string> items;
  if (const toml::table* table = node.as_table()) {
    for (const auto& [key, value] : *table) items.push_back(fmt::format("{} = {}", key.str(), as_one_line(value)));
    return fmt::format("{{ {} }}", fmt::join(items, ", "));
  }
  if (const toml::array* list = node.as_array()) {
    for (const toml::node& value : *list) items.push_back(as_one_line(value));
    return fmt::format("[{}]", fmt::join(items, ", "));
  }
  if (node.is_floating_point()) return fmt::format("{}", node.as_floating_point()->get());
  std::ostringstream text;
  text << toml::toml_formatter(node, toml::format_flags::allow_unicode_strings);
  return text.str();
}

std::string heading_of(const Place& section, const toml::table& entry) {
  const toml::array* list = section.table->get(section.key)->as_array();
  if (list == nullptr) return fmt::format("[{}]", section.key);
  size_t number = 0;
  while (list->get(number) != &entry) ++number;
  const bool has_name = entry.contains("name") || entry.contains("type");
  return fmt::format("[[{}]] # {}", section.key,
                     has_name ? as_toml_string(entry_name(entry, section.key)) : fmt::format("number {}", number));
}

}  // namespace

toml::table parse_document(std::string_view text, const std::filesystem::path& file) {
  if (text.find('\0') != std::string_view::npos) {
    throw InputError(fmt::format("{}: this is a binary or UTF-16 file; save the scene as UTF-8 text", file.string()));
  }
  refuse_deep_keys(text, file.string());
  try {
    return toml::parse(text, file.string());
  } catch (const toml::parse_error& error) {
    throw InputError(
        fmt::format("{}:{}: not valid TOML: {}", file.string(), error.source().begin.line, error.description()));
  }
}

void apply_setting(toml::table& document, const std::string& setting) {
  refuse_deep_keys(setting, "--set");
  try {
    const size_t equals = setting.find('=');
    if (equals == std::string::npos) throw InputError("expected KEY=VALUE, such as emitter.fire.rate=1e6");
    const std::string path = composed(setting.substr(0, equals));
    const Place place = way_to(document, trimmed(path)).back();
    assign(*place.table, place.key, std::string(trimmed(std::string_view(setting).substr(equals + 1))));
  } catch (const InputError& error) {
    throw InputError(fmt::format("--set {:.200}: {}", setting, error.what()));
  }
}

std::string written_value(toml::table document, std::string_view path) {
  try {
    const auto [table, key] = way_to(document, path).back();
    return table->contains(key) ? as_one_line(*table->get(key)) : "";
  } catch (const InputError&) {
    return {};
  }
}

std::string excerpt_of(toml::table document, const std::vector<std::string>& paths) {
  std::map<std::pair<std::string, const toml::table*>, std::set<std::string_view>> sections;
  std::string text;
  for (const std::string& path : paths) {
    const std::vector<Place> way = way_to(document, path);
    if (way.size() == 1) text += fmt::format("{} = {}\n", path, as_one_line(*document.get(path)));
    if (way.size() > 1) sections[{heading_of(way[0], *way[1].table), way[1].table}].insert(way[1].key);
  }
  for (const auto& [section, keys] : sections) {
    text += fmt::format("{}{}\n", text.empty() ? "" : "\n", section.first);
    for (const std::string_view key : keys)
      text += fmt::format("{} = {}\n", key, as_one_line(*section.second->get(key)));
  }
  return text;
}

std::string as_toml_string(const std::string& text) { return as_one_line(toml::value(text)); }

}  // namespace spindrift
