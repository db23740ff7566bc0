// From an emitter's `contacts` to the substeps, the law and the grid that its grains are stepped with.
#pragma once

#include "kernels/steppers/grains/contact_forces.h"
#include "spindrift/emitter.h"

namespace spindrift {

/// How many parts a step must be cut into for a dense pile to be stable.
double substeps_for(const Contacts& contacts, double steps_per_second);

kernels::ContactLaw lower_contacts(const Contacts& contacts, double substep_seconds);

/// With no table yet.
kernels::Grid grid_for(const Contacts& contacts, int64_t slots);

}  // namespace spindrift
