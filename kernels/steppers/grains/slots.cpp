#include "kernels/steppers/grains/slots.h"

#include "kernels/device/launches.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH_CHUNK(AdmitGrains);
SPINDRIFT_FOR_EACH(PublishGrains);
SPINDRIFT_FOR_EACH(RecallGrains);

}  // namespace spindrift::kernels
