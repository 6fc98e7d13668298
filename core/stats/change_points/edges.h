// Steps near either end of a series. One side has too few points to fit a
// level, so those points must be outliers by the noise of the rest.
#ifndef CORE_STATS_CHANGE_POINTS_EDGES_H_
#define CORE_STATS_CHANGE_POINTS_EDGES_H_

#include "absl/types/span.h"

namespace benchwatch::stats {

// The distance from a level at which a single point is clearly an outlier.
double ClearDistance(double noise, double min_step);

// Counts the last `residuals` that are outliers on one side, by at least
// `min_step`. The count is below kLastingPoints, at most `most`, and often 0.
int CountTrailingOutliers(absl::Span<const double> residuals, int most,
                          double noise, double min_step);

// Counts the last `values` that lie clearly apart from the kLastingPoints
// values before them, as after a quick revert. The count is below
// kLastingPoints, and often 0.
int CountTrailingShift(absl::Span<const double> values, double noise,
                       double min_step);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_CHANGE_POINTS_EDGES_H_
