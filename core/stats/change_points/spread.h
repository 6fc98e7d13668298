// Changes in how points scatter about their levels: wider noise, or a mode in
// which some trials are much slower. The method is binary segmentation:
// share_shift.h finds where the share of large residuals changes, and each side
// is then searched in turn.
#ifndef CORE_STATS_CHANGE_POINTS_SPREAD_H_
#define CORE_STATS_CHANGE_POINTS_SPREAD_H_

#include <vector>

#include "absl/types/span.h"
#include "core/stats/change_points/changes.h"

namespace benchwatch::stats {

// `residuals` are the values less their levels; the rest is as in
// FindChanges. The changes are in order.
std::vector<SpreadChange> FindSpreadChanges(
    absl::Span<const double> residuals,
    absl::Span<const std::vector<double>> trials, double min_step);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_CHANGE_POINTS_SPREAD_H_
