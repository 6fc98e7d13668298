// Finds drifts, which a piecewise-constant fit can only show as a staircase: a
// row of steps in one direction. The method is segmented linear regression
// (flat, sloped, flat) by least squares.
#ifndef CORE_STATS_CHANGE_POINTS_RAMPS_H_
#define CORE_STATS_CHANGE_POINTS_RAMPS_H_

#include <vector>

#include "absl/types/span.h"
#include "core/stats/change_points/changes.h"
#include "core/stats/change_points/steps.h"

namespace benchwatch::stats {

// The staircases among `segments` that such a ramp fits better, in order.
// `noise` is a standard deviation.
std::vector<Drift> FindDrifts(absl::Span<const double> values,
                              absl::Span<const Segment> segments, double noise,
                              double min_step);

// How far the drifts have carried the level by `point`.
double Drifted(absl::Span<const Drift> drifts, int point);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_CHANGE_POINTS_RAMPS_H_
