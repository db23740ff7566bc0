// The small panels round the picture.
#pragma once

#include "viewer/ui/gui.h"
#include "viewer/workbench.h"

namespace spindrift::viewer {

constexpr double kSlowest = 1.0 / 64;
constexpr double kFastest = 16;

/// Along the bottom. Returns its height.
float show_timeline(Workbench& bench);
/// In the top left corner.
void show_statistics(Workbench& bench, double frames_per_second);
/// A band whose bottom left corner is at `corner`. Returns its height.
float show_banner(const char* id, const std::string& text, ImU32 color, ImVec2 corner, float width);

}  // namespace spindrift::viewer
