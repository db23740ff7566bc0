// The columns that emitters' `attributes` have in exports.
#pragma once

#include "spindrift/scene.h"

namespace spindrift {

/// For each number of an attribute: "heat", or "home_x", "home_y" and "home_z".
std::vector<std::string> column_names(const std::string& name, int numbers);

/// Throws InputError unless every attribute has a name that any format can hold, and that means one thing in the scene.
void check_attribute_names(const Scene& scene);

}  // namespace spindrift
