#include "host/steppers/grains/stepper.h"

namespace spindrift {

const StepperKind* stepper_kind_of(const Emitter& emitter) {
  for (const StepperKind* kind : {&grain_stepper_kind()}) {
    if (kind->takes(emitter)) return kind;
  }
  return nullptr;
}

}  // namespace spindrift
