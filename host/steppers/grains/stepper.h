// Particles with contacts, or grains.
#pragma once

#include "host/steppers/stepper.h"

namespace spindrift {

const StepperKind& grain_stepper_kind();

}  // namespace spindrift
