#include "kernels/contacts/move.h"
#include "kernels/launches/launches.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH_CHUNK(AdmitGrains);
SPINDRIFT_FOR_EACH_CHUNK(MoveGrains);
SPINDRIFT_FOR_EACH(PublishGrains);
SPINDRIFT_FOR_EACH(RecallGrains);

}  // namespace spindrift::kernels
