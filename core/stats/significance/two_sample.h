// Compares two results without a history by Yuen's test, a t-test on trimmed
// means. Unlike Yuen's original, it pools the variance of the two sides.
#ifndef CORE_STATS_SIGNIFICANCE_TWO_SAMPLE_H_
#define CORE_STATS_SIGNIFICANCE_TWO_SAMPLE_H_

#include <vector>

#include "core/stats/numerics/distributions.h"
#include "core/stats/significance/test_result.h"

namespace benchwatch::stats {

// One side's values, in batches that may each have noise of their own, as the
// trials of one run do. No batch is empty.
using Batches = std::vector<std::vector<double>>;

struct TwoSampleOptions {
  // This series' part of the report's false-alarm limit, from 0 to 1.
  double share = 1;
  // Smaller changes count as no change.
  double min_change = 0;
  // Smaller changes are at most suspect.
  double min_certain_change = 0;
  // The prior estimate of the noise, with the weight of one value.
  double prior_noise = 0;
};

// Each side needs at least one value.
TestResult JudgeTwoSamples(const Batches& base, const Batches& head,
                           const TwoSampleOptions& options,
                           StudentTable& student);

}  // namespace benchwatch::stats

#endif  // CORE_STATS_SIGNIFICANCE_TWO_SAMPLE_H_
