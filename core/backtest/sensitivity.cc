#include "core/backtest/sensitivity.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/analysis/compare/precision.h"
#include "core/backtest/figures.h"
#include "core/backtest/method.h"
#include "core/model/metrics.h"
#include "core/model/series.h"
#include "core/policy/gating.h"
#include "core/policy/rules.h"
#include "core/stats/numerics/order.h"

namespace benchwatch::backtest {
namespace {

std::optional<double> LogChange(const v1::Row& row) {
  const std::optional<double> slowdown = SlowdownFromPrevious(row);
  if (!slowdown || *slowdown <= -1) return std::nullopt;
  return std::log1p(*slowdown);
}

std::optional<double> TrialError(const model::Observation& seen) {
  if (seen.trials.empty() || seen.value.value_or(0) == 0) return std::nullopt;
  return stats::NeighbourNoise(seen.trials) / std::abs(*seen.value) /
         std::sqrt(static_cast<double>(seen.trials.size()));
}

// A standard deviation, from the changes between neighbouring commits.
double NoiseOfChanges(std::vector<double> changes) {
  if (changes.empty()) return 0;
  for (double& change : changes) change = std::abs(change);
  return stats::Median(changes) / stats::kMedianDifference;
}

// The smallest size that was caught often enough, if any was.
std::optional<double> UsualSize(std::vector<int> caught) {
  std::ranges::sort(caught);
  const auto needed = static_cast<size_t>(
      std::ceil(kMethod.caught_share * static_cast<double>(caught.size())));
  const size_t size = caught[needed - 1];
  if (size == kMethod.sizes.size()) return std::nullopt;
  return kMethod.sizes[size];
}

void SortHardestFirst(v1::HistoryBacktest& history) {
  const auto ease = [](const v1::Sensitivity* one) {
    return std::tuple(!one->too_noisy(), !one->measured(),
                      one->has_three_runs(), -one->three_runs(),
                      one->has_one_run(), -one->one_run(), -one->noise());
  };
  auto& benchmarks = *history.mutable_benchmarks();
  std::stable_sort(
      benchmarks.pointer_begin(), benchmarks.pointer_end(),
      [&](const auto* a, const auto* b) { return ease(a) < ease(b); });
}

}  // namespace

std::vector<BenchmarkAtCommit> DescribeBenchmarks(const PlantedHead& head) {
  // In a smaller suite, the median is too much one benchmark's own.
  constexpr size_t kLeastSuite = 5;
  std::vector<BenchmarkAtCommit> benchmarks;
  std::map<std::string, std::vector<double>> by_environment;
  for (const PlantedHead::Target& target : head.targets()) {
    BenchmarkAtCommit& one = benchmarks.emplace_back(BenchmarkAtCommit{
        .key = target.key,
        .timed = analysis::comparison::IsTimed(*target.row),
        .change = LogChange(*target.row),
        .trial_error = TrialError(head.SeriesOf(target).observations.front())});
    model::CopySeriesFields(*target.row, &one.series);
    if (target.cpu_time != nullptr) {
      one.cpu_change = LogChange(*target.cpu_time);
    }
    if (one.change && one.timed) {
      by_environment[one.series.environment()].push_back(*one.change);
    }
  }
  std::map<std::string, double> shared;
  for (const auto& [environment, changes] : by_environment) {
    if (changes.size() < kLeastSuite) continue;
    shared[environment] = stats::Median(changes);
  }
  for (BenchmarkAtCommit& one : benchmarks) {
    if (!one.change) continue;
    one.own_change = *one.change - shared[one.series.environment()];
  }
  return benchmarks;
}

void Sensitivities::Add(int commit,
                        absl::Span<const BenchmarkAtCommit> benchmarks) {
  const auto add = [](const auto& value, auto& all) {
    if (value) all.push_back(*value);
  };
  for (const BenchmarkAtCommit& one : benchmarks) {
    Evidence& evidence = by_key_[one.key];
    if (commit > evidence.newest_commit) {
      evidence.newest_commit = commit;
      evidence.series = one.series;
      evidence.timed = one.timed;
    }
    add(one.change, evidence.changes);
    add(one.cpu_change, evidence.cpu_changes);
    add(one.own_change, evidence.own_changes);
    add(one.trial_error, evidence.trial_errors);
    add(one.caught_by_one, evidence.caught_by_one);
    add(one.caught_by_three, evidence.caught_by_three);
  }
}

void Sensitivities::Describe(const v1::Policy& policy,
                             v1::HistoryBacktest& history) const {
  for (const auto& [key, evidence] : by_key_) {
    if (evidence.newest_commit + kMethod.least_past < history.commits_size()) {
      continue;
    }
    v1::Sensitivity& benchmark = *history.add_benchmarks();
    *benchmark.mutable_series() = evidence.series;
    benchmark.set_noise(NoiseOfChanges(evidence.changes));
    benchmark.set_planted_count(static_cast<int>(std::min(
        evidence.caught_by_one.size(), evidence.caught_by_three.size())));
    if (benchmark.planted_count() < kMethod.least_plantings) continue;
    benchmark.set_measured(true);
    if (const auto size = UsualSize(evidence.caught_by_one)) {
      benchmark.set_one_run(*size);
    }
    const std::optional<double> by_three = UsualSize(evidence.caught_by_three);
    if (by_three) benchmark.set_three_runs(*by_three);
    // A high threshold is the policy's choice, and no fault of the benchmark.
    const double threshold = policy::ThresholdOf(
        policy::SettingsFor(policy, evidence.series), evidence.series, 0);
    const double useful = std::max(kMethod.useful_size, 2 * threshold);
    if (by_three ? *by_three <= useful : useful > kMethod.sizes.back())
      continue;
    benchmark.set_too_noisy(true);
    AddRemedies(evidence, benchmark);
  }
  SortHardestFirst(history);
}

void Sensitivities::AddRemedies(const Evidence& evidence,
                                v1::Sensitivity& benchmark) {
  // A cause of noise counts if it explains about half of the variance.
  constexpr double kHalfVariance = 0.7;
  const double limit = kHalfVariance * benchmark.noise();
  const bool has_cpu_time = !evidence.cpu_changes.empty();
  if (evidence.timed && has_cpu_time &&
      NoiseOfChanges(evidence.cpu_changes) < limit) {
    benchmark.add_remedies(v1::REMEDY_GATE_ON_CPU_TIME);
  }
  // Noise that the whole suite shares is the machine's, and hits all trials.
  if (evidence.trial_errors.empty()
          ? NoiseOfChanges(evidence.own_changes) >= limit
          : stats::Median(evidence.trial_errors) >= limit) {
    benchmark.add_remedies(v1::REMEDY_MORE_TRIALS);
  }
  if (!evidence.timed) return;
  if (!has_cpu_time &&
      model::ResourceOf(evidence.series) != model::Resource::kCpuTime) {
    benchmark.add_remedies(v1::REMEDY_RECORD_CPU_TIME);
  }
  benchmark.add_remedies(v1::REMEDY_COUNT_INSTRUCTIONS);
}

}  // namespace benchwatch::backtest
