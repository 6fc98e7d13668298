// A slow creep, which a fit of levels can only show as a staircase.
#ifndef CORE_STATS_CHANGE_POINTS_RAMPS_H_
#define CORE_STATS_CHANGE_POINTS_RAMPS_H_

#include <vector>

#include "absl/types/span.h"
#include "core/stats/change_points/changes.h"
#include "core/stats/change_points/steps.h"

namespace benchwatch::stats {

// The flights of `segments` that a straight ramp between two flats explains
// better, in order. `noise` is a standard deviation.
std::vector<Drift> FindDrifts(absl::Span<const double> values,
                              absl::Span<const Segment> segments, double noise,
                              double min_step);

// How far the drifts have carried the level by `point`.
double Drifted(absl::Span<const Drift> drifts, int point);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_CHANGE_POINTS_RAMPS_H_
