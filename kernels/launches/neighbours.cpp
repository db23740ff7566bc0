#include "kernels/contacts/press.h"
#include "kernels/launches/launches.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH(SortGrains);
SPINDRIFT_FOR_EACH(PressGrains);

}  // namespace spindrift::kernels
