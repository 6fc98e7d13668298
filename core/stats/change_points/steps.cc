#include "core/stats/change_points/steps.h"

#include <cmath>

#include "core/stats/change_points/level_fit.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::stats {

std::vector<Segment> FitLevels(absl::Span<const double> values,
                               double min_step) {
  if (values.empty()) return {};
  std::vector<Segment> segments;
  for (Segment next : LevelFit(values, min_step).Segments()) {
    while (!segments.empty() &&
           std::abs(next.level - segments.back().level) < min_step) {
      next.begin = segments.back().begin;
      next.level = Median(values.subspan(next.begin, next.size()));
      segments.pop_back();
    }
    segments.push_back(next);
  }
  return segments;
}

std::vector<double> Residuals(absl::Span<const double> values,
                              absl::Span<const Segment> segments) {
  std::vector<double> residuals(values.begin(), values.end());
  for (const Segment& segment : segments) {
    for (int i = segment.begin; i < segment.end; ++i) {
      residuals[i] -= segment.level;
    }
  }
  return residuals;
}

}  // namespace benchwatch::stats
