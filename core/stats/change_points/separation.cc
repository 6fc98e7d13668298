#include "core/stats/change_points/separation.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "core/stats/change_points/noise_model.h"

namespace benchwatch::stats {
namespace {

// How many points on each side are looked at.
constexpr size_t kNearPoints = 40;
// Mann and Whitney's statistic must reach this many deviations; more for a far
// level, which may be a second mode that has come up several times in a row.
constexpr double kNearDeviations = 2.4;
constexpr double kFarDeviations = 3.1;
// This share of pairs in order will do where there are too few points for that.
constexpr double kEnoughInOrder = 0.95;
constexpr double kAllInOrder = 0.98;
// Among this few points, one spike would otherwise hide a clear step.
constexpr size_t kForgivingPoints = 20;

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

double ShareAtLevel(absl::Span<const int> cells, int level) {
  const auto near = std::ranges::count_if(cells, [&](int cell) {
    return std::abs(cell - level) <= 2 * kCellsPerDeviation;
  });
  return static_cast<double>(near) / static_cast<double>(cells.size());
}

}  // namespace

Separation MannWhitneySeparation(absl::Span<const int> before, int level_before,
                                 absl::Span<const int> after, int level_after) {
  before = before.last(std::min(before.size(), kNearPoints));
  after = after.first(std::min(after.size(), kNearPoints));
  const bool far = std::abs(level_after - level_before) >= kFarCells;
  const bool up = level_after > level_before;
  const auto low = up ? before : after;
  const auto high = up ? after : before;
  // Where the fast level lives on, only a slow mode has become more common.
  if (far && high.size() > 6 &&
      ShareAtLevel(high, std::min(level_before, level_after)) > 0.25)
    return {};

  const auto lows = static_cast<double>(low.size());
  const auto highs = static_cast<double>(high.size());
  const double deviation = std::sqrt((lows + highs + 1) / (12 * lows * highs));
  const double needed =
      std::min((far ? kFarDeviations : kNearDeviations) * deviation,
               kEnoughInOrder - 0.5);
  const double share = ShareInOrder(
      low, high, far && low.size() + high.size() <= kForgivingPoints);
  return {(share - 0.5) / needed, far && share >= kAllInOrder};
}

}  // namespace benchwatch::stats
