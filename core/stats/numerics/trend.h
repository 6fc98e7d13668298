// A straight line through noisy points.
#ifndef CORE_STATS_NUMERICS_TREND_H_
#define CORE_STATS_NUMERICS_TREND_H_

#include <optional>

#include "absl/types/span.h"

namespace benchwatch::stats {

struct Trend {
  double slope = 0;
  // Its height where x is 0.
  double intercept = 0;
};

// The Theil-Sen line, or nothing unless the Mann-Kendall test shows a trend at
// the 1% level. `x` must rise. The time is quadratic.
std::optional<Trend> FitTrend(absl::Span<const double> x,
                              absl::Span<const double> y);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_NUMERICS_TREND_H_
