// The changes in series that were measured together. They share their machine's
// noise, and often the commit that changed them, so together they show more
// than each does alone. Series that share neither get what FindChanges gives.
//
//  1. Regress the machine's noise out of each series (machine_noise.h).
//  2. Find each series' changes (changes.h).
//  3. Place the steps by all series together (shared_places.h).
#ifndef CORE_STATS_CHANGE_POINTS_SUITE_H_
#define CORE_STATS_CHANGE_POINTS_SUITE_H_

#include <vector>

#include "absl/types/span.h"
#include "core/stats/change_points/changes.h"

namespace benchwatch::stats {

struct SuiteSeries {
  // As in FindChanges.
  absl::Span<const double> values;
  absl::Span<const std::vector<double>> trials;
  double min_step = 0;
  // The commit of each value: ascending small numbers, from 0 up.
  absl::Span<const int> commits;
  // Equal for the series that one machine measures at each commit.
  int machine = 0;
};

// In the order of the series. `threads` is as in ThreadCount, and does not
// change the answer.
std::vector<Changes> FindSuiteChanges(absl::Span<const SuiteSeries> suite,
                                      int threads);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_CHANGE_POINTS_SUITE_H_
