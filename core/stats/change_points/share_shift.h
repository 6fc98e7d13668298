// Finds one change point in a binomial proportion, the share of trials that are
// "hits", by a likelihood-ratio test.
#ifndef CORE_STATS_CHANGE_POINTS_SHARE_SHIFT_H_
#define CORE_STATS_CHANGE_POINTS_SHARE_SHIFT_H_

#include "absl/types/span.h"
#include "core/stats/change_points/changes.h"

namespace benchwatch::stats {

// The trials of one point.
struct Tally {
  int hits = 0;
  int trials = 0;
};

struct ShareShift {
  ChangeLocation place;
  // The log-likelihood ratio against no shift; 0 if there is none.
  double evidence = 0;
  double share_before = 0;
  double share_after = 0;
};

// The likeliest single shift with at least `min_points` on each side. The
// evidence is divided by the overdispersion (quasi-likelihood), so hits that
// cluster count for less.
ShareShift FindShareShift(absl::Span<const Tally> tallies, int min_points);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_CHANGE_POINTS_SHARE_SHIFT_H_
