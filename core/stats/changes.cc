#include "core/stats/changes.h"

#include <cmath>

#include "core/stats/order.h"
#include "core/stats/steps.h"

namespace benchwatch::stats {

Changes FindChanges(absl::Span<const double> values,
                    absl::Span<const std::vector<double>> /*trials*/,
                    double min_step) {
  const std::vector<Segment> segments = FitLevels(values, min_step);
  const double noise = NeighbourNoise(values);
  Changes changes;
  for (size_t i = 1; i < segments.size(); ++i) {
    const Segment& before = segments[i - 1];
    const Segment& after = segments[i];
    changes.steps.push_back(
        {.place = {after.begin, after.begin, after.begin},
         .begin = before.begin,
         .end = after.end,
         .size = after.level - before.level,
         .margin =
             2.5 * noise * std::sqrt(1.0 / before.size() + 1.0 / after.size()),
         .provisional =
             i + 1 == segments.size() && after.size() < kLastingPoints});
  }
  return changes;
}

}  // namespace benchwatch::stats
