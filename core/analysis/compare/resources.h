// Rules for memory and CPU time, which depend on a report's other rows.
#ifndef CORE_ANALYSIS_COMPARE_RESOURCES_H_
#define CORE_ANALYSIS_COMPARE_RESOURCES_H_

#include "absl/types/span.h"
#include "benchwatch/v1/comparison.pb.h"
#include "benchwatch/v1/policy.pb.h"

namespace benchwatch::analysis::comparison {

// Counts the tests for Bonferroni's correction. Promoted rows (memory and CPU
// time; see policy::Gating) share a small fixed part of the false-alarm rate,
// so that adding them does not make the other tests less sensitive.
struct TestCounts {
  void Add(const v1::Row& row, bool is_promoted);
  // The part of the limit that one row may spend.
  double ShareOfOne(bool is_promoted) const;

  int main = 0;
  int promoted = 0;
};

// Keeps a worse CPU time from gating where its benchmark's wall time improved.
// The rows have been judged by their values.
void ExcuseCpuTimes(const v1::Policy& policy, absl::Span<v1::Row* const> rows);

}  // namespace benchwatch::analysis::comparison

#endif  // CORE_ANALYSIS_COMPARE_RESOURCES_H_
