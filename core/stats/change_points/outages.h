// When something that used to work, or to report, stops doing so.
#ifndef CORE_STATS_CHANGE_POINTS_OUTAGES_H_
#define CORE_STATS_CHANGE_POINTS_OUTAGES_H_

#include <vector>

#include "absl/types/span.h"

namespace benchwatch::stats {

// The points from `begin` up to but not including `end`.
struct Outage {
  int begin = 0;
  int end = 0;
};

// The stretches in which a benchmark fails always or often, and not just now
// and then. The flakier the rest is, the more failures it takes. This is a
// hidden Markov model with four failure rates, decoded by the Viterbi
// algorithm.
std::vector<Outage> FindFailingStretches(const std::vector<bool>& failed);

// A series had `count` chances to report, and did so at the ascending indexes
// `reports`. Returns the gaps of at least `min_missed` chances that are far
// longer than the earlier gaps.
std::vector<Outage> FindLongGaps(absl::Span<const int> reports, int count,
                                 int min_missed);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_CHANGE_POINTS_OUTAGES_H_
