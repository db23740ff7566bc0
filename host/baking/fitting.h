#pragma once

#include "spindrift/baking.h"

namespace spindrift {

/// The orthographic view, in the direction of `side`, in which all that shows at these times just fits a cell. Nothing
/// if nothing shows.
std::optional<View> fit_view(Simulation& simulation, const Bake::Draw& draw, const std::vector<double>& times,
                             View side, glm::ivec2 cell);

}  // namespace spindrift
