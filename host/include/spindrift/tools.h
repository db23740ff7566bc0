// What editors, converters and benchmarks need besides spindrift.h, which includes none of these.
#pragma once

#include "spindrift/animation.h"
#include "spindrift/bake_options.h"
#include "spindrift/baking.h"
#include "spindrift/controls.h"
#include "spindrift/draft.h"
#include "spindrift/framing.h"
#include "spindrift/spindrift.h"
#include "spindrift/surfaces.h"
#include "spindrift/timeline.h"
#include "spindrift/timing.h"
#include "spindrift/video.h"
