#pragma once

#include "host/device/arena.h"
#include "kernels/looks/style.h"
#include "spindrift/emitter.h"

namespace spindrift {

kernels::Style lower_style(Arena& arena, const Emitter& emitter, double steps_per_second);
kernels::Flipbook lower_flipbook(const Flipbook& book, double steps_per_second);

}  // namespace spindrift
