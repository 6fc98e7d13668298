// Which changes of a fit's level are reported as steps, and with what numbers.
#ifndef CORE_STATS_CHANGE_POINTS_LASTING_STEPS_H_
#define CORE_STATS_CHANGE_POINTS_LASTING_STEPS_H_

#include <vector>

#include "absl/types/span.h"
#include "core/stats/change_points/changes.h"
#include "core/stats/change_points/level_fit.h"
#include "core/stats/change_points/steps.h"

namespace benchwatch::stats {

// The step at `place` between the points from `begin` up to `end`.
Step MakeStep(absl::Span<const double> values, const ChangeLocation& place,
              int begin, int end);

// The steps between the fit's `segments` that are large enough to matter.
std::vector<Step> LastingSteps(absl::Span<const double> values,
                               const LevelFit& fit,
                               absl::Span<const Segment> segments,
                               absl::Span<const double> residuals,
                               double min_step);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_CHANGE_POINTS_LASTING_STEPS_H_
