#include "core/stats/change_points/edges.h"

#include <algorithm>
#include <cmath>

#include "core/stats/change_points/changes.h"
#include "core/stats/change_points/tuning.h"

namespace benchwatch::stats {

double ClearDistance(double noise, double min_step) {
  return std::max(min_step, kEdgeTuning.clear_deviations * noise);
}

int CountTrailingOutliers(absl::Span<const double> residuals, int most,
                          double noise, double min_step) {
  const double side = residuals.back() > 0 ? 1 : -1;
  const auto outward = [&](double residual) { return side * residual; };
  for (int count = std::min(most, kLastingPoints - 1); count > 0; --count) {
    const double size =
        outward(std::ranges::min(residuals.last(count), {}, outward));
    if (size < ClearDistance(noise, min_step)) continue;
    const auto past = residuals.first(residuals.size() - count);
    const auto alike = std::ranges::count_if(past, [&](double residual) {
      return outward(residual) >= kEdgeTuning.like_share * size;
    });
    const double share =
        static_cast<double>(alike) / static_cast<double>(past.size());
    if (std::pow(share, count) < kEdgeTuning.max_chance) return count;
  }
  return 0;
}

int CountTrailingShift(absl::Span<const double> values, double noise,
                       double min_step) {
  const double clear = ClearDistance(noise, min_step);
  for (int count = 1; count < kLastingPoints; ++count) {
    if (std::ssize(values) < count + 2 * kLastingPoints) break;
    const auto [low, high] = std::ranges::minmax(values.last(count));
    const auto [away_low, away_high] = std::ranges::minmax(
        values.last(count + kLastingPoints).first(kLastingPoints));
    if (away_low - high >= clear || low - away_high >= clear) return count;
  }
  return 0;
}

}  // namespace benchwatch::stats
