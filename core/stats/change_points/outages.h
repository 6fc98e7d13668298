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

// The stretches that fail always or often, as against never or now and then.
// The flakier the rest is, the more failures it takes.
std::vector<Outage> FindFailingStretches(const std::vector<bool>& failed);

// Of `count` chances to report, the ascending `reports` were taken. Returns the
// gaps of at least `min_missed` chances that are far longer than those before.
std::vector<Outage> FindLongGaps(absl::Span<const int> reports, int count,
                                 int min_missed);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_CHANGE_POINTS_OUTAGES_H_
