// An anytime-valid sign test of paired differences: its error rate holds even
// if it is looked at after every pair.
//
// A coin decides which side of a pair runs first. If the sides are alike, each
// is then equally likely to be worse, whatever the noise is and however it
// drifts. The test statistic is an e-process, a mixture of likelihood ratios
// against a fair coin (a mixture SPRT). By Ville's inequality, it ever reaches
// 1/p with probability at most p. Inverting the test gives a confidence
// sequence for the median difference.
#ifndef CORE_STATS_SIGNIFICANCE_SEQUENTIAL_H_
#define CORE_STATS_SIGNIFICANCE_SEQUENTIAL_H_

#include <optional>
#include <vector>

#include "core/stats/significance/test_result.h"

namespace benchwatch::stats {

// The test's critical value: how many of `pairs` may have the other sign while
// the result is still significant at `error`. Negative if even a unanimous
// result would not be.
int MaxDisagreeingPairs(int pairs, double error);

// The fewest pairs that can give a significant result at `error`.
int FewestPairs(double error);

struct SequentialLimits {
  // The smallest change of interest. Infinite if there is none.
  double threshold = 0;
  // The one-sided error rate: the probability that identical sides are ever
  // found worse. It is the same for better.
  double error = 0;
};

struct SequentialResult {
  // Nothing while a worsening by the threshold is neither shown nor ruled out.
  std::optional<Conclusion> conclusion;
  // True if more pairs are not needed.
  bool settled = false;
  // The median difference, and its 95% interval. Too few pairs leave the ends
  // infinite.
  double change = 0;
  double low = 0;
  double high = 0;
  // The smallest median that would have been called worse. May be infinite.
  double detectable = 0;
};

// `differences` has one number for each pair, at least one, and more is worse.
// They may be infinite, but not NaN.
SequentialResult JudgeDifferences(std::vector<double> differences,
                                  const SequentialLimits& limits);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_SIGNIFICANCE_SEQUENTIAL_H_
