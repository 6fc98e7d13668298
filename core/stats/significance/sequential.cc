#include "core/stats/significance/sequential.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

namespace benchwatch::stats {
namespace {

// The stake is split among bettors who each expect this share of the pairs to
// agree. The bold ones end a clear case early, and the timid ones a close one.
constexpr std::array kAlternatives = {0.55, 0.6, 0.7, 0.8, 0.9, 0.999};

// Measuring goes on until the evidence is this many times what a call needs, so
// that the call stands in a report which other machines add rows to.
constexpr double kEvidenceMargin = 4;

// A suspect needs this many times less evidence than a call.
constexpr double kSuspectLeniency = 10;

double EValue(int agreeing, int dissenting) {
  double sum = 0;
  for (const double belief : kAlternatives) {
    sum += std::exp(agreeing * std::log(2 * belief) +
                    dissenting * std::log(2 * (1 - belief)));
  }
  return sum / kAlternatives.size();
}

struct MedianBounds {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
};

// Each is ever on the wrong side of the median with probability `error`.
MedianBounds BoundMedian(const std::vector<double>& sorted, double error) {
  const int dissent =
      MaxDisagreeingPairs(static_cast<int>(sorted.size()), error);
  if (dissent < 0) return {};
  return {sorted[dissent], sorted[sorted.size() - 1 - dissent]};
}

double MedianOfSorted(const std::vector<double>& sorted) {
  const double below = sorted[(sorted.size() - 1) / 2];
  const double above = sorted[sorted.size() / 2];
  if (std::isinf(below) && std::isinf(above) && below != above) return 0;
  return std::midpoint(below, above);
}

}  // namespace

int MaxDisagreeingPairs(int pairs, double error) {
  int allowed = -1;
  for (int refused = (pairs + 1) / 2; refused - allowed > 1;) {
    const int dissent = std::midpoint(allowed, refused);
    const bool proven = EValue(pairs - dissent, dissent) * error >= 1;
    (proven ? allowed : refused) = dissent;
  }
  return allowed;
}

int FewestPairs(double error) {
  int pairs = 1;
  while (EValue(pairs, 0) * error < 1) ++pairs;
  return pairs;
}

SequentialResult JudgeDifferences(std::vector<double> differences,
                                  const SequentialLimits& limits) {
  std::ranges::sort(differences);
  const double change = MedianOfSorted(differences);
  const MedianBounds interval = BoundMedian(differences, kIntervalTail);
  const MedianBounds proof = BoundMedian(differences, limits.error);
  const auto shows_change = [&](double error) {
    const MedianBounds bounds = BoundMedian(differences, error);
    return std::abs(change) >= limits.threshold &&
           std::isfinite(limits.threshold) &&
           (bounds.low > 0 || bounds.high < 0);
  };
  SequentialResult test_result = {
      .change = change,
      .low = interval.low,
      .high = interval.high,
      .detectable = std::isinf(proof.low)
                        ? std::numeric_limits<double>::infinity()
                        : std::max(limits.threshold, change - proof.low)};
  if (shows_change(limits.error)) {
    test_result.conclusion =
        change > 0 ? Conclusion::kWorse : Conclusion::kBetter;
    test_result.settled = shows_change(limits.error / kEvidenceMargin);
  } else if (change > 0 && shows_change(limits.error * kSuspectLeniency)) {
    test_result.conclusion = Conclusion::kSuspect;
  } else if (interval.high <= limits.threshold) {
    test_result.conclusion = Conclusion::kSame;
    test_result.settled = interval.low >= -limits.threshold;
  }
  return test_result;
}

}  // namespace benchwatch::stats
