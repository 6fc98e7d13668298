#include "core/stats/significance/two_sample.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace benchwatch::stats {
namespace {

// The shares of reports on unchanged code that may have a regression, and a
// suspect.
constexpr double kTwoSampleAlarmRate = 0.015;
constexpr double kTwoSampleSuspectRate = 0.1;

// A trimmed mean, and what Yuen's test needs to know of its error.
struct Trimmed {
  double mean = 0;
  // The winsorised sum of squared deviations.
  double squares = 0;
  int kept = 0;
};

// Trims 15% from each end. With seven or more values that drops at least one,
// so a single cold start cannot hide a change.
Trimmed Trim(std::vector<double> values) {
  std::ranges::sort(values);
  const int count = static_cast<int>(values.size());
  const int cut = count * 15 / 100;
  const auto first = values.begin() + cut;
  const auto last = values.end() - cut;
  Trimmed result{.kept = count - 2 * cut};
  result.mean = std::accumulate(first, last, 0.0) / result.kept;
  std::fill(values.begin(), first, *first);
  std::fill(last, values.end(), *(last - 1));
  const double centre = std::accumulate(values.begin(), values.end(), 0.0) /
                        static_cast<double>(count);
  for (const double value : values) {
    result.squares += (value - centre) * (value - centre);
  }
  return result;
}

Trimmed TrimAllValues(const Batches& batches) {
  std::vector<double> values;
  for (const std::vector<double>& batch : batches) {
    values.insert(values.end(), batch.begin(), batch.end());
  }
  return Trim(std::move(values));
}

Trimmed TrimBatchMeans(const Batches& batches) {
  std::vector<double> means;
  for (const std::vector<double>& batch : batches) {
    means.push_back(Trim(batch).mean);
  }
  return Trim(std::move(means));
}

struct StandardError {
  double size = 0;
  double degrees = 0;
};

// Unchanged code has the same variance on both sides, so pooling keeps the
// false-alarm rate, and works where one side has a single value.
StandardError PooledError(const Trimmed& base, const Trimmed& head,
                          double prior_noise) {
  const double degrees = base.kept + head.kept - 1;
  const double variance =
      (base.squares + head.squares + prior_noise * prior_noise) / degrees;
  return {std::sqrt(variance * (1.0 / base.kept + 1.0 / head.kept)), degrees};
}

// If the batches differ by more than the noise within them explains, takes the
// error from the batches' means.
StandardError WidenForBatches(StandardError error, const Batches& base,
                              const Batches& head) {
  // The values inside the batches still say something about the noise.
  constexpr double kBorrowedDegrees = 3;
  if (base.size() + head.size() < 3) return error;
  const StandardError between =
      PooledError(TrimBatchMeans(base), TrimBatchMeans(head), 0);
  if (between.size <= error.size) return error;
  return {between.size,
          std::min(error.degrees, between.degrees + kBorrowedDegrees)};
}

}  // namespace

TestResult JudgeTwoSamples(const Batches& base, const Batches& head,
                           const TwoSampleOptions& options,
                           StudentTable& student) {
  const Trimmed before = TrimAllValues(base);
  const Trimmed after = TrimAllValues(head);
  const StandardError error = WidenForBatches(
      PooledError(before, after, options.prior_noise), base, head);
  const auto margin = [&](double tail) {
    return error.size * student.UpperQuantile(error.degrees, tail);
  };
  const auto limit = [&](double rate) {
    return std::max(options.min_change, margin(rate * options.share));
  };

  const double change = after.mean - before.mean;
  const double significant = limit(kTwoSampleAlarmRate);
  TestResult result{
      .base = before.mean,
      .head = after.mean,
      .low = change - margin(kIntervalTail),
      .high = change + margin(kIntervalTail),
      .detectable = std::max(significant, options.min_certain_change)};
  if (std::abs(change) >= result.detectable) {
    result.conclusion = change > 0 ? Conclusion::kWorse : Conclusion::kBetter;
    return result;
  }
  if (change >= limit(kTwoSampleSuspectRate))
    result.conclusion = Conclusion::kSuspect;
  if (std::abs(change) >= significant) result.caveat = Caveat::kSmall;
  return result;
}

}  // namespace benchwatch::stats
