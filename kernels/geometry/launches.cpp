#include "kernels/device/reductions.h"
#include "kernels/geometry/deform.h"
#include "kernels/geometry/drifts.h"
#include "kernels/geometry/normals.h"
#include "kernels/geometry/snow_cover.h"
#include "kernels/geometry/snow_edges.h"

namespace spindrift::kernels {

SPINDRIFT_REDUCE(FindExtremes<false>);
SPINDRIFT_REDUCE(FindExtremes<true>);
SPINDRIFT_FOR_EACH(MeasureReach<false>);
SPINDRIFT_FOR_EACH(MeasureReach<true>);
SPINDRIFT_FOR_EACH(PlaceVertices<false>);
SPINDRIFT_FOR_EACH(PlaceVertices<true>);
SPINDRIFT_FOR_EACH(PullVertices<false>);
SPINDRIFT_FOR_EACH(PullVertices<true>);
SPINDRIFT_FOR_EACH(MarkVertices<false>);
SPINDRIFT_FOR_EACH(MarkVertices<true>);
SPINDRIFT_FOR_EACH(CastShelter);
SPINDRIFT_FOR_EACH(MeasureExposure);
SPINDRIFT_FOR_EACH(GatherLandings);
SPINDRIFT_FOR_EACH(CoarsenDrifts);
SPINDRIFT_FOR_EACH(RefineDrifts);
SPINDRIFT_FOR_EACH(SlideDrifts);
SPINDRIFT_FOR_EACH(ScatterDrifts);
SPINDRIFT_FOR_EACH(ShareNormals);
SPINDRIFT_FOR_EACH(SmoothNormals);
SPINDRIFT_FOR_EACH(TaperSwelling);
SPINDRIFT_FOR_EACH(RecordFacings);
SPINDRIFT_FOR_EACH(FollowSurface);
SPINDRIFT_SUM(HashVertices);

}  // namespace spindrift::kernels
