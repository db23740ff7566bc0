#include "kernels/device/launches.h"
#include "kernels/steppers/advance.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH_CHUNK(AdvanceAlone<RingSchedule, CommonWithEvents, WriteRecords>);
SPINDRIFT_FOR_EACH_CHUNK(AdvanceAlone<DenseSchedule, CommonWithEvents, WriteRecords>);
SPINDRIFT_FOR_EACH_CHUNK(AdvanceAlone<DenseSchedule, CommonWithBoth, WriteRecords>);

}  // namespace spindrift::kernels
