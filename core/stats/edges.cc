#include "core/stats/edges.h"

#include <algorithm>
#include <cmath>

#include "core/stats/changes.h"

namespace benchwatch::stats {

int CountBreakaway(absl::Span<const double> residuals, int most, double noise,
                   double min_step) {
  constexpr double kDeviations = 6;
  // A past spike of this share of the size shows that it can be noise...
  constexpr double kLikeShare = 0.6;
  // ...unless such spikes would come that many in a row less often than this.
  constexpr double kMaxChance = 1e-3;
  const double side = residuals.back() > 0 ? 1 : -1;
  const auto outward = [&](double residual) { return side * residual; };
  for (int count = std::min(most, kLastingPoints - 1); count > 0; --count) {
    const double size =
        outward(std::ranges::min(residuals.last(count), {}, outward));
    if (size < std::max(min_step, kDeviations * noise)) continue;
    const auto past = residuals.first(residuals.size() - count);
    const auto alike = std::ranges::count_if(past, [&](double residual) {
      return outward(residual) >= kLikeShare * size;
    });
    const double share =
        static_cast<double>(alike) / static_cast<double>(past.size());
    if (std::pow(share, count) < kMaxChance) return count;
  }
  return 0;
}

}  // namespace benchwatch::stats
