// Decides which failures and time-outs the head caused, and which the base
// already had.
#ifndef CORE_ANALYSIS_COMPARE_FAILURES_H_
#define CORE_ANALYSIS_COMPARE_FAILURES_H_

#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/types/span.h"
#include "benchwatch/v1/comparison.pb.h"
#include "core/analysis/compare/attempts.h"
#include "core/analysis/compare/compare.h"
#include "core/model/history.h"

namespace benchwatch::analysis::comparison {

using Observations = absl::Span<const model::Observation>;

// The end of `observations` that belongs to the newest commit among them.
Observations OfNewestCommit(Observations observations,
                            const model::Timeline& timeline);

// How a side ended: its newest failure, else OK if anything ran.
v1::Status OverallStatus(Observations observations);

class FailureJudge {
 public:
  // Both must outlive this.
  FailureJudge(const ComparisonInput& input, const v1::Policy& policy);

  // Counts the row's failures, and revises the verdict that its values gave.
  void Judge(Observations base, Observations head, v1::Row& row);

 private:
  const ComparisonInput& input_;
  AttemptReader reader_;
  // What other pull requests saw, by SeriesKey.
  absl::flat_hash_map<std::string, Observations> others_;
};

}  // namespace benchwatch::analysis::comparison

#endif  // CORE_ANALYSIS_COMPARE_FAILURES_H_
