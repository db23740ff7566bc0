#pragma once

#include "host/steppers/emitters.h"
#include "kernels/looks/rows.h"

namespace spindrift {

/// The stepper for particles that do not act on each other: the fused pass, over emitters that do not depend on each
/// other either. It also shows the particles of other steppers, and flies their partial steps.
std::unique_ptr<Stepper> make_independent_stepper(Emitters& emitters, std::vector<int> members);

/// Writes the particles of some chunks of one emitter as they were last shown, once that pass is planned as a replay.
void write_rows(Emitters& emitters, int emitter, int first_chunk, int chunks, const kernels::RowBatches& rows);

}  // namespace spindrift
