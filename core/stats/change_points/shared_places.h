// Places steps by empirical Bayes: a commit is a likelier cause of one series'
// step the more other series step there. A step is only ever moved within its
// own range, so unrelated steps at neighbouring commits stay apart.
#ifndef CORE_STATS_CHANGE_POINTS_SHARED_PLACES_H_
#define CORE_STATS_CHANGE_POINTS_SHARED_PLACES_H_

#include <vector>

#include "absl/types/span.h"
#include "core/stats/change_points/changes.h"
#include "core/stats/change_points/suite.h"

namespace benchwatch::stats {

// Moves the steps' likeliest places, and narrows their ranges. `changes` are
// those of the suite's series, in order.
void PlaceStepsTogether(absl::Span<const SuiteSeries> suite,
                        std::vector<Changes>& changes);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_CHANGE_POINTS_SHARED_PLACES_H_
