#include "core/stats/change_points/lasting_steps.h"

#include <algorithm>
#include <cmath>

#include "core/stats/change_points/edges.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::stats {
namespace {

// The noise of one side of a step. A side with few points uses the noise of
// both sides.
double SideNoise(absl::Span<const double> side, absl::Span<const double> both) {
  constexpr size_t kEnoughPoints = 10;
  return NeighbourNoise(side.size() >= kEnoughPoints ? side : both);
}

struct MeasuredStep {
  Step step;
  // The noise of its calmer side.
  double noise = 0;
};

MeasuredStep MeasureStep(absl::Span<const double> values,
                         const ChangeLocation& place, int begin, int end) {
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

// Changes too close together for a level between them are one step. Widens its
// place to hold them all, and makes the largest the likeliest.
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
  const ChangeLocation fitted = place;
  const int first = std::max(step.begin + 2, fitted.likeliest - kLastingPoints);
  const int last = std::min(step.end - 2, fitted.likeliest + kLastingPoints);
  while (place.earliest > first && has_left(place.earliest - 1)) {
    --place.earliest;
  }
  while (place.latest < last && is_between(place.latest)) ++place.latest;
  if (!is_between(fitted.likeliest) && !is_between(fitted.likeliest - 1))
    return;
  const auto jump = [&](int at) {
    return side * (values[at] - values[at - 1]);
  };
  for (int at = place.earliest; at <= place.latest; ++at) {
    if (jump(at) > jump(place.likeliest)) place.likeliest = at;
  }
}

// The standard deviation of the autocorrelated part of the noise: the root of
// the mean autocovariance at lags 1 to 3, less what chance would give. Such
// noise alone makes apparent steps of several times this size.
double AutocorrelatedNoise(absl::Span<const double> residuals, double noise) {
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

// Whether a step is so large that its first few points prove it: enough of them
// are past halfway, which hardly any earlier point is.
bool IsUnmistakable(absl::Span<const double> values, const Step& step,
                    double noise, double min_step) {
  constexpr double kNoises = 5;
  constexpr int kRecentPoints = 60;
  constexpr size_t kShortHistory = 16;
  const int at = step.place.likeliest;
  const double size = step.after - step.before;
  // Only an exact metric makes small steps this cleanly.
  const double least = step.margin == 0 ? 0 : 2 * min_step;
  // A spike or two inflate the noise of a short history.
  const bool short_and_large =
      values.size() <= kShortHistory && std::abs(size) >= 10 * min_step;
  const double noises = short_and_large ? kNoises / 2 : kNoises;
  if (std::abs(size) < std::max(least, noises * noise)) return false;
  const auto past_halfway = [&](int begin, int end) {
    return std::ranges::count_if(
        values.subspan(begin, end - begin),
        [&](double value) { return (value - step.before) / size > 0.5; });
  };
  const int begin = std::max(step.begin, at - kRecentPoints);
  return past_halfway(at, step.end) >= kLastingPoints &&
         past_halfway(begin, at) <= std::max(1, (at - begin) / 20);
}

// Each new point is one more chance for noise at the end to look like a step,
// and a confirmed step has already been announced. So a recent step needs more
// evidence than an old one.
bool IsConfirmed(absl::Span<const double> values, const Step& step,
                 double evidence, double noise, double min_step) {
  constexpr double kRecentEvidence = 14;
  const auto seen = std::ssize(values) - step.place.likeliest;
  return seen >= kMaturePoints ||
         (seen > kLastingPoints && evidence >= kRecentEvidence) ||
         IsUnmistakable(values, step, noise, min_step);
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
  // A step's minimum size, in standard deviations of the series' noise, of its
  // autocorrelated noise, and of the noise on the step's quieter side.
  constexpr double kNoises = 1.3;
  constexpr double kAutocorrelatedNoises = 9;
  constexpr double kLocalNoises = 1.5;
  // Several modes make the noise look wide, though each of them is narrow. A
  // large step with this much evidence needs only half of those sizes.
  constexpr double kOverwhelming = 25;
  if (segments.size() == 1) return {};
  const double least = std::max(
      kNoises * fit.noise(),
      kAutocorrelatedNoises * AutocorrelatedNoise(residuals, fit.noise()));
  std::vector<Step> steps;
  for (int i = 1; i < std::ssize(segments); ++i) {
    const double rise = std::abs(segments[i].level - segments[i - 1].level);
    if (rise < std::max(min_step, least / 2)) continue;
    const double evidence = fit.EvidenceOf(i);
    const double share =
        evidence >= kOverwhelming && rise >= 5 * min_step ? 0.5 : 1;
    if (rise < share * least) continue;
    int begin = segments[i - 1].begin;
    if (!steps.empty()) begin = std::max(begin, steps.back().place.likeliest);
    auto [step, noise] =
        MeasureStep(values, fit.LocationOf(i), begin, segments[i].end);
    if (std::abs(step.after - step.before) <
        std::max(min_step, share * kLocalNoises * noise)) {
      continue;
    }
    step.provisional = !IsConfirmed(values, step, evidence,
                                    std::max(noise, fit.noise()), min_step);
    HoldNearChanges(values, ClearDistance(fit.noise(), min_step), step);
    steps.push_back(step);
  }
  return steps;
}

}  // namespace benchwatch::stats
