#include "kernels/drawing/dots.h"
#include "kernels/launches/launches.h"
#include "kernels/particles/advance.h"

namespace spindrift::kernels {

SPINDRIFT_FOR_EACH_CHUNK(AdvanceAlone<Features::common, AddDots>);

}  // namespace spindrift::kernels
