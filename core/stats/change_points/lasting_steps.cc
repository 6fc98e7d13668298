#include "core/stats/change_points/lasting_steps.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/stats/change_points/edges.h"
#include "core/stats/change_points/tuning.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::stats {
namespace {

struct MeasuredStep {
  Step step;
  // The noise of its two sides.
  double noise = 0;
};

MeasuredStep MeasureStep(absl::Span<const double> values,
                         const ChangeLocation& place, int begin, int end) {
  // A median varies this much more than a mean.
  constexpr double kMedianInefficiency = 1.2533;
  const auto both = values.subspan(begin, end - begin);
  const auto before = both.first(place.likeliest - begin);
  const auto after = both.subspan(before.size());
  const double noise = NeighbourNoise(both);
  const double error = kMedianInefficiency * noise *
                       std::sqrt(1.0 / before.size() + 1.0 / after.size());
  // Two errors, and more where the noise itself is uncertain.
  const double margin = (2 + 12.0 / both.size()) * error;
  return {{place, begin, end, Median(before), Median(after), margin}, noise};
}

// Changes too close together for a level between them are one step. Widens its
// range to hold them all.
void HoldNearChanges(absl::Span<const double> values, double clear,
                     Step& step) {
  const double side = step.after > step.before ? 1 : -1;
  const auto has_left = [&](int i) {
    return side * (values[i] - step.before) >= clear;
  };
  const auto is_between = [&](int i) {
    return has_left(i) && side * (step.after - values[i]) >= clear;
  };
  ChangeLocation& place = step.place;
  const int width = place.latest - place.earliest;
  const int first = std::max(step.begin + 2, place.likeliest - kLastingPoints);
  const int last = std::min(step.end - 2, place.likeliest + kLastingPoints);
  while (place.earliest > first && has_left(place.earliest - 1)) {
    --place.earliest;
  }
  while (place.latest < last && is_between(place.latest)) ++place.latest;
  // With several causes, no evidence may narrow it again.
  if (place.latest - place.earliest > width) place.nats.clear();
}

// The standard deviation of the autocorrelated part of the noise: the root of
// the mean autocovariance at the first few lags, less what chance would give.
// Such noise alone makes apparent steps of several times this size.
double AutocorrelatedNoise(absl::Span<const double> residuals, double noise) {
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
    for (size_t lag = 1; lag <= std::min(i, kStepTuning.lags); ++lag) {
      products += clipped[i] * clipped[i - lag];
    }
  }
  const double chance = squares / std::sqrt(kStepTuning.lags * count);
  return std::sqrt(std::max(0.0, products / kStepTuning.lags - chance) / count);
}

// Whether a step is so large that a few points past halfway prove it.
bool IsUnmistakable(absl::Span<const double> values, const Step& step,
                    double noise) {
  const int at = step.place.likeliest;
  const double size = step.after - step.before;
  const auto is_past_halfway = [&](double value) {
    return (value - step.before) / size > 0.5;
  };
  return std::abs(size) >= kStepTuning.unmistakable_deviations * noise &&
         std::ranges::count_if(values.subspan(at, step.end - at),
                               is_past_halfway) >= kLastingPoints;
}

// Each new point is one more chance for noise at the end to look like a step,
// and a confirmed step has already been announced. So a recent step needs more
// evidence than an old one.
bool IsConfirmed(absl::Span<const double> values, const Step& step,
                 double evidence, double noise) {
  const auto seen = std::ssize(values) - step.place.likeliest;
  return seen >= kMaturePoints ||
         (seen > kLastingPoints && evidence >= kStepTuning.recent_nats) ||
         IsUnmistakable(values, step, noise);
}

}  // namespace

Step MakeStep(absl::Span<const double> values, const ChangeLocation& place,
              int begin, int end) {
  return MeasureStep(values, place, begin, end).step;
}

std::vector<Step> LastingSteps(absl::Span<const double> values,
                               const LevelFit& fit,
                               absl::Span<const Segment> segments,
                               absl::Span<const double> residuals,
                               double min_step) {
  if (segments.size() == 1) return {};
  const double least = kStepTuning.autocorrelated_deviations *
                       AutocorrelatedNoise(residuals, fit.noise());
  std::vector<Step> steps;
  for (int i = 1; i < std::ssize(segments); ++i) {
    const double rise = std::abs(segments[i].level - segments[i - 1].level);
    if (rise < std::max(min_step, least / 2)) continue;
    const double evidence = fit.EvidenceOf(i);
    const double share =
        evidence >= kStepTuning.overwhelming_nats &&
                rise >= kStepTuning.overwhelming_steps * min_step
            ? 0.5
            : 1;
    if (rise < share * least) continue;
    int begin = segments[i - 1].begin;
    if (!steps.empty()) begin = std::max(begin, steps.back().place.likeliest);
    auto [step, noise] =
        MeasureStep(values, fit.LocationOf(i), begin, segments[i].end);
    if (std::abs(step.after - step.before) <
        std::max(min_step, share * kStepTuning.deviations * noise)) {
      continue;
    }
    step.provisional =
        !IsConfirmed(values, step, evidence, std::max(noise, fit.noise()));
    HoldNearChanges(values, ClearDistance(fit.noise(), min_step), step);
    steps.push_back(std::move(step));
  }
  return steps;
}

}  // namespace benchwatch::stats
