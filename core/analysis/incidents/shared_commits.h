// Sorts ranges of commits into groups that each have a commit in common.
#ifndef CORE_ANALYSIS_INCIDENTS_SHARED_COMMITS_H_
#define CORE_ANALYSIS_INCIDENTS_SHARED_COMMITS_H_

#include <vector>

#include "absl/types/span.h"
#include "core/analysis/findings/placed_finding.h"

namespace benchwatch::analysis {

struct SuspectRange {
  CommitRange range;
  // False for one that joins a group but starts none.
  bool votes = true;
};

// Returns groups of indexes into `suspects`, each ascending. This is a greedy
// hitting set: each range spreads one vote over its commits, the commit with
// most votes takes all ranges that contain it, and that repeats with the rest.
// A wide range thus joins one group, and never links two.
std::vector<std::vector<int>> GroupBySharedCommit(
    absl::Span<const SuspectRange> suspects);

}  // namespace benchwatch::analysis

#endif  // CORE_ANALYSIS_INCIDENTS_SHARED_COMMITS_H_
