#pragma once

#include "spindrift/controls.h"

namespace spindrift::viewer {

/// Shows the widgets that suit a key, from the cursor to the right edge. Says whether the user changed `control`.
bool edit_control(Control& control);

}  // namespace spindrift::viewer
