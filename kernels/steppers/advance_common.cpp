#include "kernels/device/launches.h"
#include "kernels/steppers/advance.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH_CHUNK(AdvanceAlone<RingSchedule, Common, WriteRecords>);
SPINDRIFT_FOR_EACH_CHUNK(AdvanceAlone<RingSchedule, Common, WriteNothing>);
SPINDRIFT_FOR_EACH_CHUNK(AdvanceAlone<RingSchedule, CommonWithColliders, WriteRecords>);

}  // namespace spindrift::kernels
