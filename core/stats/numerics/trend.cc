#include "core/stats/numerics/trend.h"

#include <cmath>
#include <cstddef>
#include <vector>

#include "core/stats/numerics/order.h"

namespace benchwatch::stats {

std::optional<Trend> FitTrend(absl::Span<const double> x,
                              absl::Span<const double> y) {
  constexpr double kDeviationsAtOnePercent = 2.576;
  std::vector<double> slopes;
  int balance = 0;
  for (size_t late = 0; late < x.size(); ++late) {
    for (size_t early = 0; early < late; ++early) {
      slopes.push_back((y[late] - y[early]) / (x[late] - x[early]));
      balance += (slopes.back() > 0) - (slopes.back() < 0);
    }
  }
  const auto count = static_cast<double>(x.size());
  const double deviation =
      std::sqrt(count * (count - 1) * (2 * count + 5) / 18);
  if (std::abs(balance) - 1 < kDeviationsAtOnePercent * deviation)
    return std::nullopt;
  const double slope = Median(slopes);
  std::vector<double> intercepts(x.size());
  for (size_t i = 0; i < x.size(); ++i) intercepts[i] = y[i] - slope * x[i];
  return Trend{slope, Median(intercepts)};
}

}  // namespace benchwatch::stats
