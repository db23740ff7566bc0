#pragma once

#include "host/images/field.h"

namespace spindrift {

/// Divides the colours by their alpha. A clear pixel takes the colour of those nearest to it, so that no filter draws
/// a dark fringe, or `if_empty` when all are clear.
Field<glm::vec4> unpremultiplied(Field<glm::vec4> pixels, glm::vec3 if_empty);

}  // namespace spindrift
