#include "core/analysis/findings/commit_series.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "absl/types/span.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::analysis {
namespace {

// The runs that gave a value, in order.
struct RunValues {
  std::vector<const model::Observation*> observations;
  std::vector<double> values;
  std::vector<double> scores;
  // What was taken off each score; empty if no models take turns.
  std::vector<double> offsets;
};

RunValues CollectRunValues(const model::SeriesHistory& series,
                           const ScoreScale& scale, const MachinePools& pools) {
  RunValues run_values;
  run_values.observations.reserve(series.observations.size());
  run_values.values.reserve(series.observations.size());
  run_values.scores.reserve(series.observations.size());
  for (const model::Observation& observation : series.observations) {
    if (!observation.value) continue;
    run_values.observations.push_back(&observation);
    run_values.values.push_back(*observation.value);
    run_values.scores.push_back(scale.ToScore(*observation.value));
  }
  if (!pools.mixed()) return run_values;

  std::vector<int> runs;
  runs.reserve(run_values.observations.size());
  for (const auto* observation : run_values.observations) {
    runs.push_back(observation->run);
  }
  run_values.offsets = pools.Offsets(runs, run_values.scores);
  for (size_t i = 0; i < runs.size(); ++i) {
    if (run_values.offsets[i] == 0) continue;
    run_values.scores[i] -= run_values.offsets[i];
    run_values.values[i] = scale.ToValue(run_values.scores[i]);
  }
  return run_values;
}

std::vector<double> TrialScores(const RunValues& run_values, size_t begin,
                                size_t end, const ScoreScale& scale) {
  std::vector<double> scores;
  for (size_t i = begin; i < end; ++i) {
    const model::RareList& trials = run_values.observations[i]->trials;
    if (trials.empty()) scores.push_back(run_values.scores[i]);
    const double offset =
        run_values.offsets.empty() ? 0 : run_values.offsets[i];
    for (const double trial : trials) {
      scores.push_back(scale.ToScore(trial) - offset);
    }
  }
  return scores;
}

}  // namespace

ScoreScale::ScoreScale(const model::SeriesHistory& series)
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

double ScoreScale::ToScore(double value) const {
  constexpr double kMaxScore = 1e12;
  if (typical_ == 0) return sign_ * std::log(value);
  return sign_ * std::clamp(value / typical_, -kMaxScore, kMaxScore);
}

double ScoreScale::ToValue(double score) const {
  constexpr double kMaxValue = std::numeric_limits<double>::max();
  return std::clamp(
      typical_ == 0 ? std::exp(sign_ * score) : sign_ * score * typical_,
      -kMaxValue, kMaxValue);
}

double ScoreScale::Distance(double change) const {
  // Rounding must not hide a change of exactly that size, and a change of 0
  // means any that is more than rounding.
  constexpr double kRounding = 1e-9;
  return std::max(kRounding,
                  (typical_ == 0 ? std::log1p(change) : change) - kRounding);
}

CommitSeries MakeCommitSeries(const model::SeriesHistory& series,
                              const model::Timeline& timeline,
                              const MachinePools& pools) {
  CommitSeries by_commit{ScoreScale(series)};
  const RunValues run_values = CollectRunValues(series, by_commit.scale, pools);
  const size_t count = run_values.values.size();
  const auto commit_of = [&](size_t i) {
    return timeline.runs[run_values.observations[i]->run].commit;
  };
  by_commit.commits.reserve(count);
  by_commit.values.reserve(count);
  by_commit.scores.reserve(count);
  for (size_t begin = 0, end = 0; begin < count; begin = end) {
    while (end < count && commit_of(end) == commit_of(begin)) ++end;
    const size_t runs = end - begin;
    const auto middle = [&](absl::Span<const double> all) {
      return runs == 1 ? all[begin] : stats::Median(all.subspan(begin, runs));
    };
    by_commit.commits.push_back(commit_of(begin));
    by_commit.values.push_back(middle(run_values.values));
    by_commit.scores.push_back(middle(run_values.scores));
    if (runs > 1 || !run_values.observations[begin]->trials.empty()) {
      by_commit.trials.resize(by_commit.commits.size());
      by_commit.trials.back() =
          TrialScores(run_values, begin, end, by_commit.scale);
      for (double& trial : by_commit.trials.back())
        trial -= by_commit.scores.back();
    }
  }
  if (!by_commit.trials.empty())
    by_commit.trials.resize(by_commit.commits.size());
  return by_commit;
}

}  // namespace benchwatch::analysis
