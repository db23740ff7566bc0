#pragma once

#include <toml++/toml.h>

#include "spindrift/scene.h"

namespace spindrift {

/// Fills a scene from TOML. It refuses unknown keys and wrong types; the validator judges the values.
Scene read_scene(const toml::table& document, const std::filesystem::path& file);

}  // namespace spindrift
