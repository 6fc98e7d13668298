#include "core/stats/change_points/level_at.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/stats/numerics/order.h"

namespace benchwatch::stats {

std::optional<LevelAt> FindLevelAt(absl::Span<const double> values, int point,
                                   double min_step) {
  constexpr double kDeviationsApart = 4;
  const std::vector<Segment> segments = FitLevels(values, min_step);
  const Segment& fitted =
      *std::ranges::upper_bound(segments, point, {}, &Segment::end);
  const double limit =
      std::max(min_step, kDeviationsApart * NeighbourNoise(values));
  const double offset = values[point] - fitted.level;
  if (std::abs(offset) <= limit) return LevelAt{fitted};

  const int size = static_cast<int>(values.size());
  const auto shares_offset = [&](int at) {
    return at >= 0 && at < size &&
           std::abs(values[at] - values[point]) <
               std::min(limit, std::abs(values[at] - fitted.level));
  };
  Segment own = {point, point + 1};
  while (shares_offset(own.begin - 1)) --own.begin;
  while (shares_offset(own.end)) ++own.end;
  if (own.size() > 1) {
    own.level = Median(values.subspan(own.begin, own.size()));
    return LevelAt{own};
  }
  const auto is_level = [&](int at) {
    return at >= 0 && at < size && std::abs(values[at] - fitted.level) <= limit;
  };
  if (is_level(point - 1) && is_level(point + 1)) return LevelAt{fitted, true};
  return std::nullopt;
}

}  // namespace benchwatch::stats
