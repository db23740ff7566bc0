// The library for a program that puts Spindrift inside its own frame. docs/api.md is the guide.
#pragma once

#include "spindrift/color.h"
#include "spindrift/device_views.h"
#include "spindrift/export.h"
#include "spindrift/painter.h"
#include "spindrift/scene.h"
#include "spindrift/simulation.h"
