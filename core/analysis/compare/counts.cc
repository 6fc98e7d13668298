#include "core/analysis/compare/counts.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "absl/types/span.h"
#include "core/analysis/compare/row.h"
#include "core/analysis/compare/sides.h"
#include "core/model/metrics.h"
#include "core/stats/numerics/order.h"
#include "core/stats/significance/test_result.h"

namespace benchwatch::analysis::comparison {
namespace {

// The false-alarm rate of a report's counts.
constexpr double kCountFalseAlarms = 0.01;

// Paired counts are looked at after each pair. Dividing the error by this pays
// for that.
constexpr double kLooksAtCounts = 4;

// A history of single values tells their noise from this length on.
constexpr size_t kCountsToShowNoise = 8;

struct CountNoise {
  double deviation = 0;
  // 0 if nothing is known, and the counts are taken as exact.
  double degrees = 0;
};

double MeanCount(absl::Span<const double> values) {
  return std::reduce(values.begin(), values.end()) /
         static_cast<double>(values.size());
}

CountNoise PooledNoise(absl::Span<const double> base,
                       absl::Span<const double> head) {
  double squares = 0;
  for (const absl::Span<const double> side : {base, head}) {
    const double mean = MeanCount(side);
    for (const double value : side) squares += (value - mean) * (value - mean);
  }
  const auto degrees = static_cast<double>(base.size() + head.size() - 2);
  return {degrees == 0 ? 0 : std::sqrt(squares / degrees), degrees};
}

stats::TestResult TestCountMeans(absl::Span<const double> base,
                                 absl::Span<const double> head,
                                 const CountNoise& noise,
                                 const stats::SequentialLimits& limits,
                                 stats::StudentTable& student) {
  const double standard_error =
      noise.deviation * std::sqrt(1.0 / static_cast<double>(base.size()) +
                                  1.0 / static_cast<double>(head.size()));
  const auto margin = [&](double tail) {
    if (standard_error == 0) return 0.0;
    return standard_error * student.UpperQuantile(noise.degrees, tail);
  };
  stats::TestResult result = {
      .base = MeanCount(base),
      .head = MeanCount(head),
      .detectable = std::max(limits.threshold, margin(limits.error))};
  const double change = result.head - result.base;
  result.low = change - margin(stats::kIntervalTail);
  result.high = change + margin(stats::kIntervalTail);
  if (change != 0 && std::abs(change) >= result.detectable) {
    result.conclusion =
        change > 0 ? stats::Conclusion::kWorse : stats::Conclusion::kBetter;
  } else if (change > 0 && change >= limits.threshold) {
    result.conclusion = stats::Conclusion::kSuspect;
  }
  return result;
}

std::vector<double> ScaledCounts(absl::Span<const ValuedObservation> side,
                                 const Scale& scale) {
  std::vector<double> counts;
  for (const ValuedObservation& valued : side) {
    for (const double count : TrialsOf(valued)) {
      counts.push_back(scale.To(count));
    }
  }
  return counts;
}

}  // namespace

void JudgeCounts(const Pair& pair, const Scale& scale, double share,
                 stats::StudentTable& student) {
  const std::vector<ValuedObservation> history =
      OnHeadMachines(pair, pair.base);
  const std::vector<double> base = ScaledCounts(NewestCommit(history), scale);
  const std::vector<double> head = ScaledCounts(pair.head, scale);
  CountNoise noise = PooledNoise(base, head);
  if (noise.degrees == 0 && history.size() >= kCountsToShowNoise) {
    noise = {stats::NeighbourNoise(scale.To(ValuesOf(history))),
             static_cast<double>(history.size()) / 2};
  }
  pair.row->set_method(kByCounts);
  WriteValues(pair, NewestCommit(history));
  WriteTestResult(
      TestCountMeans(base, head, noise,
                     {scale.Limit(pair.min_change), share * kCountFalseAlarms},
                     student),
      scale, *pair.row);
}

stats::SequentialResult JudgePairedCounts(
    std::vector<double> base, std::vector<double> head,
    const stats::SequentialLimits& limits) {
  const double size = std::max(std::abs(MeanCount(base)), kLeastChange);
  for (double& count : base) count /= size;
  for (double& count : head) count /= size;
  const CountNoise noise = PooledNoise(base, head);
  stats::StudentTable student;
  const stats::TestResult test = TestCountMeans(
      base, head, noise, {limits.threshold, limits.error / kLooksAtCounts},
      student);
  stats::SequentialResult result = {.change = test.head - test.base,
                                    .low = test.low,
                                    .high = test.high,
                                    .detectable = test.detectable};
  const bool same = test.conclusion == stats::Conclusion::kSame;
  if (!same || test.high <= limits.threshold) {
    result.conclusion = test.conclusion;
    result.settled = noise.degrees > 0 &&
                     test.conclusion != stats::Conclusion::kSuspect &&
                     (!same || test.low >= -limits.threshold);
  }
  return result;
}

void NoteLimitsOfCounts(v1::Comparison& report) {
  const auto is_count = [](const v1::Row& row) {
    return model::IsInstructionCount(row.metric());
  };
  if (std::ranges::any_of(report.rows(), is_count) &&
      std::ranges::count(report.notes(), model::kLimitsOfCounts) == 0) {
    report.add_notes(model::kLimitsOfCounts);
  }
}

}  // namespace benchwatch::analysis::comparison
