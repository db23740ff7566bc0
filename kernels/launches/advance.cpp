#include "kernels/particles/advance.h"

#include "kernels/launches/launches.h"
#include "kernels/particles/records.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH_CHUNK(AdvanceAlone<Features::common, WriteRecords>);
SPINDRIFT_FOR_EACH_CHUNK(AdvanceAlone<Features::common, WriteNothing>);

}  // namespace spindrift::kernels
