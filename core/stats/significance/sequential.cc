#include "core/stats/significance/sequential.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

namespace benchwatch::stats {
namespace {

// The alternative hypotheses that the e-process averages over, as the
// probability that a pair agrees. The high ones end a clear case early, and the
// low ones detect a small bias.
constexpr std::array kAlternatives = {0.55, 0.6, 0.7, 0.8, 0.9, 0.999};

// Measuring goes on until the evidence is this many times what significance
// needs. The result then stays significant when other machines add rows to the
// report, which tightens the limit for each row.
constexpr double kEvidenceMargin = 4;

// A suspect needs this many times less evidence than a regression.
constexpr double kSuspectLeniency = 10;

// The mean likelihood ratio of the alternatives against a fair coin.
double EValue(int agreeing, int disagreeing) {
  double sum = 0;
  for (const double share : kAlternatives) {
    sum += std::exp(agreeing * std::log(2 * share) +
                    disagreeing * std::log(2 * (1 - share)));
  }
  return sum / kAlternatives.size();
}

struct MedianBounds {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
};

// Each is ever on the wrong side of the median with probability `error`.
MedianBounds BoundMedian(const std::vector<double>& sorted, double error) {
  const int disagreeing =
      MaxDisagreeingPairs(static_cast<int>(sorted.size()), error);
  if (disagreeing < 0) return {};
  return {sorted[disagreeing], sorted[sorted.size() - 1 - disagreeing]};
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
    const int disagreeing = std::midpoint(allowed, refused);
    const bool proven = EValue(pairs - disagreeing, disagreeing) * error >= 1;
    (proven ? allowed : refused) = disagreeing;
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
