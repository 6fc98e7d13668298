#include "core/analysis/findings/track.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/types/span.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::analysis {
namespace {

// The runs that gave a value, in order.
struct Readings {
  std::vector<const model::Observation*> observations;
  std::vector<double> values;
  std::vector<double> scores;
  // What was taken off each score; empty if no models take turns.
  std::vector<double> offsets;
};

Readings TakeReadings(const model::SeriesHistory& series,
                      const TrackScale& scale, const MachinePools& pools) {
  Readings readings;
  readings.observations.reserve(series.observations.size());
  readings.values.reserve(series.observations.size());
  readings.scores.reserve(series.observations.size());
  for (const model::Observation& observation : series.observations) {
    if (!observation.value) continue;
    readings.observations.push_back(&observation);
    readings.values.push_back(*observation.value);
    readings.scores.push_back(scale.ToScore(*observation.value));
  }
  if (!pools.mixed()) return readings;

  std::vector<int> runs;
  runs.reserve(readings.observations.size());
  for (const auto* observation : readings.observations) {
    runs.push_back(observation->run);
  }
  readings.offsets = pools.Offsets(runs, readings.scores);
  for (size_t i = 0; i < runs.size(); ++i) {
    if (readings.offsets[i] == 0) continue;
    readings.scores[i] -= readings.offsets[i];
    readings.values[i] = scale.ToValue(readings.scores[i]);
  }
  return readings;
}

std::vector<double> TrialScores(const Readings& readings, size_t begin,
                                size_t end, const TrackScale& scale) {
  std::vector<double> scores;
  for (size_t i = begin; i < end; ++i) {
    const std::vector<double>& trials = readings.observations[i]->trials;
    if (trials.empty()) scores.push_back(readings.scores[i]);
    const double offset = readings.offsets.empty() ? 0 : readings.offsets[i];
    for (const double trial : trials) {
      scores.push_back(scale.ToScore(trial) - offset);
    }
  }
  return scores;
}

}  // namespace

TrackScale::TrackScale(const model::SeriesHistory& series)
    : sign_(series.series.direction() == v1::DIRECTION_HIGHER_IS_BETTER ? -1
                                                                        : 1) {
  const auto positive = [](const model::Observation& observation) {
    return observation.value.value_or(1) > 0 &&
           std::ranges::all_of(observation.trials,
                               [](double trial) { return trial > 0; });
  };
  if (std::ranges::all_of(series.observations, positive)) return;
  std::vector<double> sizes;
  for (const model::Observation& observation : series.observations) {
    const double size = std::abs(observation.value.value_or(0));
    if (size > 0) sizes.push_back(size);
  }
  typical_ = sizes.empty() ? 1 : stats::Median(sizes);
}

double TrackScale::ToScore(double value) const {
  constexpr double kMaxScore = 1e12;
  if (typical_ == 0) return sign_ * std::log(value);
  return sign_ * std::clamp(value / typical_, -kMaxScore, kMaxScore);
}

double TrackScale::ToValue(double score) const {
  constexpr double kMaxValue = std::numeric_limits<double>::max();
  return std::clamp(
      typical_ == 0 ? std::exp(sign_ * score) : sign_ * score * typical_,
      -kMaxValue, kMaxValue);
}

double TrackScale::Distance(double change) const {
  // Rounding must not hide a change of exactly that size, and a change of 0
  // means any that is more than rounding.
  constexpr double kRounding = 1e-9;
  return std::max(kRounding,
                  (typical_ == 0 ? std::log1p(change) : change) - kRounding);
}

Track MakeTrack(const model::SeriesHistory& series,
                const model::Timeline& timeline, const MachinePools& pools) {
  Track track{TrackScale(series)};
  const Readings readings = TakeReadings(series, track.scale, pools);
  const size_t count = readings.values.size();
  const auto commit_of = [&](size_t i) {
    return timeline.runs[readings.observations[i]->run].commit;
  };
  track.commits.reserve(count);
  track.values.reserve(count);
  track.scores.reserve(count);
  for (size_t begin = 0, end = 0; begin < count; begin = end) {
    while (end < count && commit_of(end) == commit_of(begin)) ++end;
    const size_t runs = end - begin;
    const auto middle = [&](absl::Span<const double> all) {
      return runs == 1 ? all[begin] : stats::Median(all.subspan(begin, runs));
    };
    track.commits.push_back(commit_of(begin));
    track.values.push_back(middle(readings.values));
    track.scores.push_back(middle(readings.scores));
    if (runs > 1 || !readings.observations[begin]->trials.empty()) {
      track.trials.resize(track.commits.size());
      track.trials.back() = TrialScores(readings, begin, end, track.scale);
      for (double& trial : track.trials.back()) trial -= track.scores.back();
    }
  }
  if (!track.trials.empty()) track.trials.resize(track.commits.size());
  return track;
}

}  // namespace benchwatch::analysis
