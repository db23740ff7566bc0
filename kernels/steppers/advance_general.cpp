#include "kernels/device/launches.h"
#include "kernels/steppers/advance.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH_CHUNK(Advance<RingSchedule, AnyForces, WriteRecords>);
SPINDRIFT_FOR_EACH_CHUNK(Advance<RingSchedule, Everything, WriteRecordsOrRows>);
SPINDRIFT_FOR_EACH_CHUNK(Advance<DenseSchedule, Everything, WriteRecordsOrRows>);

}  // namespace spindrift::kernels
