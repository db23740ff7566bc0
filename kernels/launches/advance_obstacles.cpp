#include "kernels/launches/launches.h"
#include "kernels/particles/advance.h"
#include "kernels/particles/records.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH_CHUNK(AdvanceAlone<Features::obstacles, WriteRecords>);

}  // namespace spindrift::kernels
