// Which benchmarks of a comparison must be measured further, and which first.
#ifndef CORE_ANALYSIS_COMPARE_OPEN_BENCHMARKS_H_
#define CORE_ANALYSIS_COMPARE_OPEN_BENCHMARKS_H_

#include <set>
#include <string>

#include "absl/types/span.h"
#include "benchwatch/v1/comparison.pb.h"

namespace benchwatch::analysis {

// Benchmarks go by the `benchmark` field of their rows. The sequential test
// holds its error rate whichever of them are measured further.
struct OpenBenchmarks {
  // Those that are not decided.
  std::set<std::string> all;
  // Those of them that seem to have changed, or have too few pairs to tell.
  std::set<std::string> urgent;
  // True if a regression is proven. More pairs cannot make the report pass.
  bool has_regression = false;
};

// A row that has a say in when measuring ends.
struct RowProgress {
  const v1::Row* row = nullptr;
  // The smallest relative change of interest.
  double threshold = 0;
  bool settled = false;
};

// Beside a busy neighbour, wall time is far noisier than CPU time. So where a
// benchmark has both, proof that its CPU time is worse decides it, and its wall
// time is urgent only once that is suspect.
OpenBenchmarks FindOpenBenchmarks(absl::Span<const RowProgress> rows);

// The suspects of a comparison that is not paired. Empty if a rerun needs all
// benchmarks: a few cannot show what their suite shares, such as a slow
// machine, and would be blamed for it.
std::set<std::string> BenchmarksToRerun(const v1::Comparison& comparison);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_COMPARE_OPEN_BENCHMARKS_H_
