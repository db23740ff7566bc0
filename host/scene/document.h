// A scene as TOML: parsing it safely, and changing it with `--set`.
#pragma once

#include <toml++/toml.h>

#include <filesystem>

namespace spindrift {

toml::table parse_document(std::string_view text, const std::filesystem::path& file);

/// Applies "emitter.fire.rate=1e6". The value is TOML; anything that is not counts as text.
void apply_setting(toml::table& document, const std::string& setting);

}  // namespace spindrift
