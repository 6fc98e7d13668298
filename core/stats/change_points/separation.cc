#include "core/stats/change_points/separation.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "core/stats/change_points/noise_model.h"
#include "core/stats/change_points/tuning.h"

namespace benchwatch::stats {
namespace {

// Mann and Whitney's U as a share: that of the pairs in which the point of
// `high` is higher, with ties as halves. With `forgive`, the point that does
// most harm is left out.
double ShareInOrder(absl::Span<const int> low, absl::Span<const int> high,
                    bool forgive) {
  const auto lows = static_cast<double>(low.size());
  const auto highs = static_cast<double>(high.size());
  // Out-of-order pairs count 2 and ties 1.
  std::vector<int> of_high(high.size());
  int worst_low = 0;
  int total = 0;
  for (const int a : low) {
    int own = 0;
    for (size_t i = 0; i < high.size(); ++i) {
      const int faults = (a > high[i] ? 1 : 0) + (a >= high[i] ? 1 : 0);
      own += faults;
      of_high[i] += faults;
    }
    worst_low = std::max(worst_low, own);
    total += own;
  }
  if (!forgive) return 1 - total / (2 * lows * highs);
  return 1 - std::min((total - worst_low) / (2 * (lows - 1) * highs),
                      (total - std::ranges::max(of_high)) /
                          (2 * lows * (highs - 1)));
}

}  // namespace

double MannWhitneySeparation(absl::Span<const int> before, int level_before,
                             absl::Span<const int> after, int level_after) {
  before = before.last(std::min(before.size(), kRankTuning.points));
  after = after.first(std::min(after.size(), kRankTuning.points));
  const bool far = std::abs(level_after - level_before) >= kFarCells;
  const bool up = level_after > level_before;
  const auto low = up ? before : after;
  const auto high = up ? after : before;
  const auto lows = static_cast<double>(low.size());
  const auto highs = static_cast<double>(high.size());
  const double deviation = std::sqrt((lows + highs + 1) / (12 * lows * highs));
  const double needed = std::min(
      (far ? kRankTuning.far_score : kRankTuning.near_score) * deviation,
      kRankTuning.enough_in_order - 0.5);
  const double share = ShareInOrder(
      low, high,
      far && low.size() + high.size() <= kRankTuning.forgiving_points);
  return (share - 0.5) / needed;
}

}  // namespace benchwatch::stats
