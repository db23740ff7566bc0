// A scene as TOML: parsing it safely, and changing it with `--set`.
#pragma once

#include <toml++/toml.h>

#include <filesystem>

namespace spindrift {

toml::table parse_document(std::string_view text, const std::filesystem::path& file);

/// Applies "emitter.fire.rate=1e6". The value is TOML; anything that is not counts as text.
void apply_setting(toml::table& document, const std::string& setting);

/// As one line of TOML, or empty if the document does not have the key.
std::string written_value(toml::table document, std::string_view path);
/// The lines of the document that hold these keys, under the heading of each table.
std::string excerpt_of(toml::table document, const std::vector<std::string>& paths);
std::string as_toml_string(const std::string& text);

/// Where a mesh is given by a word alone: whether that is a file's name, and not a primitive's.
inline bool is_file_name(std::string_view word) { return word.find_first_of("./") != std::string_view::npos; }

}  // namespace spindrift
