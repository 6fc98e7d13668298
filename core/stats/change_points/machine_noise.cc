#include "core/stats/change_points/machine_noise.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/stats/change_points/ramps.h"
#include "core/stats/change_points/tuning.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::stats {
namespace {

// The values less their drifts, and less their median between their steps.
std::vector<double> WithoutChanges(absl::Span<const double> values,
                                   const Changes& changes) {
  std::vector<double> rest(values.begin(), values.end());
  if (!changes.drifts.empty()) {
    for (int i = 0; double& value : rest) value -= Drifted(changes.drifts, i++);
  }
  size_t begin = 0;
  const auto centre_up_to = [&](size_t end) {
    const auto stretch = absl::MakeSpan(rest).subspan(begin, end - begin);
    const double level = Median(stretch);
    for (double& value : stretch) value -= level;
    begin = end;
  };
  for (const Step& step : changes.steps) centre_up_to(step.place.likeliest);
  centre_up_to(rest.size());
  return rest;
}

// Whether most commits move it at all, as they do not move a size.
bool Varies(const SuiteSeries& series) {
  const absl::Span<const double> values = series.values;
  size_t moves = 0;
  for (size_t i = 1; i < values.size(); ++i) {
    moves += std::abs(values[i] - values[i - 1]) >
             kSuiteTuning.least_move * series.min_step;
  }
  return 2 * moves > values.size();
}

}  // namespace

std::vector<size_t> ChooseSample(absl::Span<const SuiteSeries> suite,
                                 absl::Span<const size_t> members) {
  std::vector<size_t> varying;
  for (const size_t i : members) {
    if (suite[i].values.size() >= kSuiteTuning.least_commits &&
        Varies(suite[i])) {
      varying.push_back(i);
    }
  }
  if (varying.size() < kSuiteTuning.least_series) return {};
  std::vector<size_t> sample(
      std::min(varying.size(), kSuiteTuning.most_series));
  for (size_t i = 0; i < sample.size(); ++i) {
    sample[i] = varying[i * varying.size() / sample.size()];
  }
  return sample;
}

MachineNoise::MachineNoise(absl::Span<const SuiteSeries> suite,
                           absl::Span<const size_t> sample,
                           absl::Span<const Changes> changes) {
  std::vector<std::vector<double>> by_commit;
  double min_step = std::numeric_limits<double>::max();
  for (const size_t index : sample) {
    const SuiteSeries& series = suite[index];
    min_step = std::min(min_step, series.min_step);
    by_commit.resize(
        std::max<size_t>(by_commit.size(), series.commits.back() + 1));
    // A step that the series doubts is for the factor to decide.
    Changes confirmed = changes[index];
    std::erase_if(confirmed.steps,
                  [](const Step& step) { return step.provisional; });
    for (size_t i = 0;
         const double rest : WithoutChanges(series.values, confirmed)) {
      std::vector<double>& others = by_commit[series.commits[i++]];
      others.reserve(sample.size());
      others.push_back(rest);
    }
  }
  std::vector<int> commits;
  std::vector<double> factor;
  for (int commit = 0; commit < std::ssize(by_commit); ++commit) {
    if (by_commit[commit].size() < kSuiteTuning.least_series) continue;
    commits.push_back(commit);
    factor.push_back(Median(by_commit[commit]));
  }
  if (commits.size() < kSuiteTuning.least_commits) return;

  // A series may follow the factor more than one to one.
  const Changes shared = FindChanges(factor, {}, min_step / 2);
  const std::vector<double> residuals = WithoutChanges(factor, shared);
  noise_.resize(commits.back() + 1);
  for (size_t i = 0; i < commits.size(); ++i) noise_[commits[i]] = residuals[i];
  provisional_steps_.resize(noise_.size());
  for (const Step& step : shared.steps) {
    if (!step.provisional) continue;
    const int first = std::max(0, step.place.likeliest - kLastingPoints);
    const int last = std::min<int>(static_cast<int>(commits.size()) - 1,
                                   step.place.likeliest + kLastingPoints);
    std::fill(provisional_steps_.begin() + commits[first],
              provisional_steps_.begin() + commits[last] + 1,
              step.after - step.before);
  }
}

double MachineNoise::LoadingOf(const SuiteSeries& series) const {
  constexpr int kRounds = 3;
  const absl::Span<const double> values = series.values;
  if (noise_.empty() || values.size() < kSuiteTuning.least_commits) return 0;
  const size_t count = values.size() - 1;
  std::vector<double> shared(count);
  double own_sum = 0;
  double shared_sum = 0;
  for (size_t i = 0; i < count; ++i) {
    shared[i] = At(series.commits[i + 1]) - At(series.commits[i]);
    shared_sum += std::abs(shared[i]);
    own_sum += std::abs(values[i + 1] - values[i]);
  }
  if (own_sum == 0 || shared_sum == 0) return 0;
  const auto distance = [&](size_t i, double loading) {
    return std::abs(values[i + 1] - values[i] - loading * shared[i]);
  };
  // Iteratively reweighted least squares.
  const double least_distance = own_sum / static_cast<double>(count) / 4;
  double loading = 1;
  for (int round = 0; round < kRounds; ++round) {
    double products = 0;
    double squares = 0;
    for (size_t i = 0; i < count; ++i) {
      const double weighted =
          shared[i] / std::max(least_distance, distance(i, loading));
      products += weighted * (values[i + 1] - values[i]);
      squares += weighted * shared[i];
    }
    loading = products / squares;
  }
  double gain = own_sum;
  for (size_t i = 0; i < count; ++i) gain -= distance(i, loading);
  return loading > 0 && gain >= kSuiteTuning.least_gain * loading * shared_sum
             ? loading
             : 0;
}

}  // namespace benchwatch::stats
