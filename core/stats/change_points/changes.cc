#include "core/stats/change_points/changes.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/stats/change_points/edges.h"
#include "core/stats/change_points/lasting_steps.h"
#include "core/stats/change_points/level_fit.h"
#include "core/stats/change_points/ramps.h"
#include "core/stats/change_points/spread.h"
#include "core/stats/change_points/steps.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::stats {
namespace {

// How many of the last points have broken away from the level `last`.
int CountLatePoints(absl::Span<const double> values, const Segment& last,
                    absl::Span<const double> residuals, double noise,
                    double min_step) {
  const int most = std::min(last.size() - 2, last.end - kLastingPoints);
  const int late = CountTrailingOutliers(residuals, most, noise, min_step);
  if (late == 0) return 0;
  // The last level may be noisier than the series as a whole.
  const double own_noise =
      NeighbourNoise(values.subspan(last.begin, last.size() - late));
  return CountTrailingOutliers(residuals, most, own_noise, min_step) == 0
             ? 0
             : late;
}

// Adds a step up from a few first points that are far better than the rest of
// `first`. Noise makes a benchmark slower and not faster, so two such points
// are enough.
void AddEarlyStep(absl::Span<const double> values, const Segment& first,
                  absl::Span<const double> residuals, double noise,
                  double min_step, std::vector<Step>& steps) {
  if (residuals.front() > -min_step) return;
  const int end = steps.empty()
                      ? first.end
                      : std::min(first.end, steps.front().place.earliest);
  const std::vector<double> backwards(residuals.rbegin(), residuals.rend());
  const int at =
      CountTrailingOutliers(backwards, end - kLastingPoints, noise, min_step);
  if (at < 2) return;
  if (!steps.empty()) steps.front().begin = std::max(steps.front().begin, at);
  steps.insert(steps.begin(), MakeStep(values, {at, at, at}, 0, end));
}

// The steps and changes of spread of values that do not drift.
Changes ChangesOfLevels(absl::Span<const double> values, const LevelFit& fit,
                        absl::Span<const Segment> segments,
                        const HiddenSpread& hidden, double min_step) {
  const std::vector<double> residuals = Residuals(values, segments);
  Changes changes{
      .steps = LastingSteps(values, fit, segments, residuals, min_step),
      .spreads = FindSpreadChanges(residuals, hidden, min_step)};
  AddEarlyStep(values, segments.front(), residuals, fit.noise(), min_step,
               changes.steps);
  return changes;
}

// The same for the values before `at`, with a provisional step there. The late
// points are no evidence for any other change, nor against one.
Changes ChangesWithLateStep(absl::Span<const double> values, int at,
                            const HiddenSpread& hidden, double min_step) {
  const LevelFit earlier(values.first(at), min_step);
  const std::vector<Segment> levels = earlier.Segments();
  Changes changes =
      ChangesOfLevels(values.first(at), earlier, levels, hidden, min_step);
  const int begin = std::max(
      levels.back().begin,
      changes.steps.empty() ? 0 : changes.steps.back().place.likeliest);
  Step late =
      MakeStep(values, {at, at, at}, begin, static_cast<int>(values.size()));
  late.provisional = true;
  if (std::abs(late.after - late.before) >= min_step)
    changes.steps.push_back(late);
  return changes;
}

int LastConfirmedPlace(const Changes& changes) {
  int place = 0;
  for (const Step& step : changes.steps) {
    if (!step.provisional) place = step.place.latest;
  }
  return place;
}

// Whether `split` has a confirmed step, shortly before `at`, that `whole`
// lacks.
bool KeepsRecentStep(const Changes& split, const Changes& whole, int at) {
  const int place = LastConfirmedPlace(split);
  return place >= LastConfirmedPlace(whole) + kLastingPoints &&
         at - place < kMaturePoints;
}

Changes SuddenChanges(absl::Span<const double> values, const LevelFit& fit,
                      absl::Span<const Segment> segments,
                      const HiddenSpread& hidden, double min_step) {
  const int count = static_cast<int>(values.size());
  if (const int late =
          CountLatePoints(values, segments.back(), Residuals(values, segments),
                          fit.noise(), min_step)) {
    return ChangesWithLateStep(values, count - late, hidden, min_step);
  }
  Changes changes = ChangesOfLevels(values, fit, segments, hidden, min_step);
  // The first points after a quick revert would make the step look like noise.
  if (const int late = CountTrailingShift(values, fit.noise(), min_step)) {
    Changes split = ChangesWithLateStep(values, count - late, hidden, min_step);
    if (KeepsRecentStep(split, changes, count - late)) return split;
  }
  return changes;
}

}  // namespace

Changes FindChanges(absl::Span<const double> values,
                    absl::Span<const std::vector<double>> trials,
                    double min_step, absl::Span<const double> removed) {
  if (values.size() <= kLastingPoints) return {};
  const HiddenSpread hidden{trials, removed};
  const LevelFit fit(values, min_step);
  const std::vector<Segment> segments = fit.Segments();
  std::vector<Drift> drifts =
      FindDrifts(values, segments, fit.noise(), min_step);
  if (drifts.empty())
    return SuddenChanges(values, fit, segments, hidden, min_step);

  std::vector<double> flat(values.begin(), values.end());
  for (int i = 0; double& value : flat) value -= Drifted(drifts, i++);
  const LevelFit refit(flat, min_step);
  Changes changes =
      SuddenChanges(flat, refit, refit.Segments(), hidden, min_step);
  for (Step& step : changes.steps) {
    const double drifted = Drifted(drifts, step.place.likeliest);
    step.before += drifted;
    step.after += drifted;
  }
  changes.drifts = std::move(drifts);
  return changes;
}

}  // namespace benchwatch::stats
