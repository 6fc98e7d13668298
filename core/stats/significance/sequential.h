// A sign test of paired differences that may be looked at after every pair.
//
// Where a coin decides which side of a pair runs first and the sides are alike,
// each is as likely as the other to be worse, whatever the noise is and however
// it drifts. A bettor who stakes on one side then plays a fair game, and by
// Ville's inequality ever reaches 1/p times the stake with probability at most
// p. Betting in that way against every possible median gives an interval that
// holds at all times at once.
#ifndef CORE_STATS_SIGNIFICANCE_SEQUENTIAL_H_
#define CORE_STATS_SIGNIFICANCE_SEQUENTIAL_H_

#include <optional>
#include <vector>

#include "core/stats/significance/test_result.h"

namespace benchwatch::stats {

// The most of `pairs` that may disagree if the others are to prove that a coin
// is biased their way; negative if even all would not. A fair coin ever passes,
// as pairs are added, with probability at most `error`.
int MaxDisagreeingPairs(int pairs, double error);

// The fewest pairs that can prove anything at that error rate.
int FewestPairs(double error);

struct SequentialLimits {
  // The smallest change of interest. Infinite if there is none.
  double threshold = 0;
  // How often sides that are alike may ever be called worse; and as often,
  // better.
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
