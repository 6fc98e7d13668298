// The levels of a series: a piecewise-constant fit that spikes do not move.
#ifndef CORE_STATS_CHANGE_POINTS_STEPS_H_
#define CORE_STATS_CHANGE_POINTS_STEPS_H_

#include <vector>

#include "absl/types/span.h"

namespace benchwatch::stats {

// The points from `begin` up to but not including `end`.
struct Segment {
  int begin = 0;
  int end = 0;
  // Their median.
  double level = 0;

  int size() const { return end - begin; }
};

// Segments that tile `values`; none if there are no values. Noise should add
// to the values, so pass logarithms of times. Neighbouring levels differ by at
// least `min_step`, which must be positive, and where there are several
// segments each has at least four points.
std::vector<Segment> FitLevels(absl::Span<const double> values,
                               double min_step);

// Each value less the level of its segment.
std::vector<double> Residuals(absl::Span<const double> values,
                              absl::Span<const Segment> segments);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_CHANGE_POINTS_STEPS_H_
