// Order statistics. Values must be finite, and there must be at least one.
#ifndef CORE_STATS_NUMERICS_ORDER_H_
#define CORE_STATS_NUMERICS_ORDER_H_

#include "absl/types/span.h"

namespace benchwatch::stats {

// The value that `share` (0 to 1) of them lie below, interpolated between the
// two nearest, as NumPy and R do by default.
double Quantile(absl::Span<const double> values, double share);

// Between two values it is rounded once, which Quantile is not. Measurements'
// values are such medians and enter request ids, so that must stay.
double Median(absl::Span<const double> values);

// The median absolute deviation (MAD), scaled to a standard deviation, as a
// share of the median, which must not be 0.
double RelativeScatter(absl::Span<const double> values);

// The median of |a - b| for two standard normal values.
inline constexpr double kMedianDifference = 0.954;

// A standard deviation estimated from the median absolute difference between
// successive values. Steps and spikes hardly move it. 0 for a single value.
double NeighbourNoise(absl::Span<const double> values);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_NUMERICS_ORDER_H_
