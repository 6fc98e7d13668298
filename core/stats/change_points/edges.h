// Steps at the ends of a series, which have too few points on one side for a
// fit of levels, and so must lie far outside all the noise of the rest.
#ifndef CORE_STATS_CHANGE_POINTS_EDGES_H_
#define CORE_STATS_CHANGE_POINTS_EDGES_H_

#include "absl/types/span.h"

namespace benchwatch::stats {

// How far from a level a single point is clearly not on it.
double ClearDistance(double noise, double min_step);

// How many of the last `residuals`, fewer than kLastingPoints and no more than
// `most`, have broken away to one side by at least `min_step`. Often 0.
int CountTrailingOutliers(absl::Span<const double> residuals, int most,
                          double noise, double min_step);

// How many of the last `values`, fewer than kLastingPoints, lie clearly apart
// from the kLastingPoints before them, wherever those lie. Often 0.
int CountTrailingShift(absl::Span<const double> values, double noise,
                       double min_step);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_CHANGE_POINTS_EDGES_H_
