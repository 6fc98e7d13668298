#include "core/stats/changes.h"

#include <algorithm>
#include <cmath>

#include "core/stats/edges.h"
#include "core/stats/level_fit.h"
#include "core/stats/order.h"
#include "core/stats/ramps.h"
#include "core/stats/spread.h"
#include "core/stats/steps.h"

namespace benchwatch::stats {
namespace {

// The noise of one side of a step. Few points say little, and borrow the
// other's.
double SideNoise(absl::Span<const double> side, absl::Span<const double> both) {
  constexpr size_t kEnoughPoints = 10;
  return NeighbourNoise(side.size() >= kEnoughPoints ? side : both);
}

struct MeasuredStep {
  Step step;
  // The noise of its calmer side.
  double noise = 0;
};

MeasuredStep MeasureStep(absl::Span<const double> values, const Place& place,
                         int begin, int end) {
  // A median varies this much more than a mean.
  constexpr double kMedianInefficiency = 1.2533;
  const auto both = values.subspan(begin, end - begin);
  const auto before = both.first(place.likeliest - begin);
  const auto after = both.subspan(before.size());
  const double earlier = SideNoise(before, both);
  const double later = SideNoise(after, both);
  const double error =
      kMedianInefficiency * std::sqrt(earlier * earlier / before.size() +
                                      later * later / after.size());
  // Two errors, and more where the noise itself is uncertain.
  const double margin = (2 + 12.0 / both.size()) * error;
  return {{place, begin, end, Median(before), Median(after), margin},
          std::min(earlier, later)};
}

// The deviation of what neighbouring residuals have in common, beyond chance. A
// series that wanders makes steps of several times this size by itself.
double Wander(absl::Span<const double> residuals, double noise) {
  constexpr size_t kLags = 3;
  std::vector<double> clipped(residuals.begin(), residuals.end());
  const auto count = static_cast<double>(clipped.size());
  double mean = 0;
  for (double& value : clipped) {
    value = std::clamp(value, -2 * noise, 2 * noise);
    mean += value / count;
  }
  double squares = 0;
  double products = 0;
  for (size_t i = 0; i < clipped.size(); ++i) {
    clipped[i] -= mean;
    squares += clipped[i] * clipped[i];
    for (size_t lag = 1; lag <= std::min(i, kLags); ++lag) {
      products += clipped[i] * clipped[i - lag];
    }
  }
  const double chance = squares / std::sqrt(kLags * count);
  return std::sqrt(std::max(0.0, products / kLags - chance) / count);
}

// Whether a step only ends a slow start. With nothing before them, a few slow
// points in a long series are as likely a burst of noise as a level.
bool EndsSlowStart(const Step& step, int count) {
  constexpr int kSettlingPoints = 8;
  const int at = step.place.likeliest;
  return step.after < step.before && at < kSettlingPoints && 5 * at < count;
}

// The steps between the fit's levels that are large enough to matter.
std::vector<Step> LastingSteps(absl::Span<const double> values,
                               const LevelFit& fit,
                               absl::Span<const Segment> segments,
                               absl::Span<const double> residuals,
                               double min_step) {
  // A step's least size, in deviations of the series, of its wander, and of the
  // step's calmer side.
  constexpr double kNoises = 1.3;
  constexpr double kWanders = 9;
  constexpr double kLocalNoises = 1.5;
  if (segments.size() == 1) return {};
  const double least = std::max({min_step, kNoises * fit.noise(),
                                 kWanders * Wander(residuals, fit.noise())});
  std::vector<Step> steps;
  for (int i = 1; i < std::ssize(segments); ++i) {
    if (std::abs(segments[i].level - segments[i - 1].level) < least) continue;
    int begin = segments[i - 1].begin;
    if (!steps.empty()) begin = std::max(begin, steps.back().place.likeliest);
    const auto [step, noise] =
        MeasureStep(values, fit.PlaceOf(i), begin, segments[i].end);
    if (std::abs(step.after - step.before) >=
            std::max(min_step, kLocalNoises * noise) &&
        !EndsSlowStart(step, static_cast<int>(values.size())))
      steps.push_back(step);
  }
  return steps;
}

// Adds a provisional step where the last points have broken away from `last`.
void AddLateStep(absl::Span<const double> values, const Segment& last,
                 absl::Span<const double> residuals, double noise,
                 double min_step, std::vector<Step>& steps) {
  const int begin =
      std::max(last.begin, steps.empty() ? 0 : steps.back().place.latest);
  const int most = last.end - begin - kLastingPoints;
  const int at = last.end - CountBreakaway(residuals, most, noise, min_step);
  if (at == last.end) return;
  // The last level may be noisier than the series as a whole.
  const double own_noise = NeighbourNoise(values.subspan(begin, at - begin));
  if (CountBreakaway(residuals, most, own_noise, min_step) == 0) return;
  steps.push_back(MeasureStep(values, {at, at, at}, begin, last.end).step);
  steps.back().provisional = true;
}

// Adds a step up from a few first points that are far better than the rest of
// `first`. Noise only slows, so two such points can be believed.
void AddEarlyStep(absl::Span<const double> values, const Segment& first,
                  absl::Span<const double> residuals, double noise,
                  double min_step, std::vector<Step>& steps) {
  if (residuals.front() > -min_step) return;
  const int end = steps.empty()
                      ? first.end
                      : std::min(first.end, steps.front().place.earliest);
  const std::vector<double> backwards(residuals.rbegin(), residuals.rend());
  const int at =
      CountBreakaway(backwards, end - kLastingPoints, noise, min_step);
  if (at < 2) return;
  if (!steps.empty()) steps.front().begin = std::max(steps.front().begin, at);
  steps.insert(steps.begin(), MeasureStep(values, {at, at, at}, 0, end).step);
}

// Steps and changes of spread in values that do not drift.
void AddSuddenChanges(absl::Span<const double> values, const LevelFit& fit,
                      absl::Span<const Segment> segments,
                      absl::Span<const std::vector<double>> trials,
                      double min_step, Changes& changes) {
  const std::vector<double> residuals = Residuals(values, segments);
  changes.steps = LastingSteps(values, fit, segments, residuals, min_step);
  AddLateStep(values, segments.back(), residuals, fit.noise(), min_step,
              changes.steps);
  AddEarlyStep(values, segments.front(), residuals, fit.noise(), min_step,
               changes.steps);
  changes.spreads = FindSpreadChanges(residuals, trials, min_step);
}

}  // namespace

Changes FindChanges(absl::Span<const double> values,
                    absl::Span<const std::vector<double>> trials,
                    double min_step) {
  if (values.size() <= kLastingPoints) return {};
  const LevelFit fit(values, min_step);
  const std::vector<Segment> segments = fit.Segments();
  Changes changes{.drifts =
                      FindDrifts(values, segments, fit.noise(), min_step)};
  if (changes.drifts.empty()) {
    AddSuddenChanges(values, fit, segments, trials, min_step, changes);
    return changes;
  }

  std::vector<double> flat(values.begin(), values.end());
  for (int i = 0; double& value : flat) value -= Drifted(changes.drifts, i++);
  const LevelFit refit(flat, min_step);
  AddSuddenChanges(flat, refit, refit.Segments(), trials, min_step, changes);
  for (Step& step : changes.steps) {
    const double drifted = Drifted(changes.drifts, step.place.likeliest);
    step.before += drifted;
    step.after += drifted;
  }
  return changes;
}

}  // namespace benchwatch::stats
