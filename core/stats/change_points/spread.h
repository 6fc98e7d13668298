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

// The scatter that a series' values do not show. As in FindChanges.
struct HiddenSpread {
  absl::Span<const std::vector<double>> trials;
  absl::Span<const double> removed;
};

// `residuals` are the values less their levels. The changes are in order.
std::vector<SpreadChange> FindSpreadChanges(absl::Span<const double> residuals,
                                            const HiddenSpread& hidden,
                                            double min_step);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_CHANGE_POINTS_SPREAD_H_
