// The points of a series that share the level of one of them.
#ifndef CORE_STATS_CHANGE_POINTS_LEVEL_AT_H_
#define CORE_STATS_CHANGE_POINTS_LEVEL_AT_H_

#include <optional>

#include "absl/types/span.h"
#include "core/stats/change_points/steps.h"

namespace benchwatch::stats {

struct LevelAt {
  // The point's segment. Its level is their median.
  Segment segment;
  // Whether the point itself stands apart, between two that are at that level.
  bool is_spike = false;
};

// `values` and `min_step` are as for FitLevels. A level that is too short for
// that still counts if two or more points in a row have it. Nothing if only the
// point itself has its level, and it is not known to be a spike, as when it is
// the last.
std::optional<LevelAt> FindLevelAt(absl::Span<const double> values, int point,
                                   double min_step);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_CHANGE_POINTS_LEVEL_AT_H_
