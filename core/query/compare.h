// The verdict on a head, from files and on a server alike.
#ifndef CORE_QUERY_COMPARE_H_
#define CORE_QUERY_COMPARE_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "benchwatch/v1/statistics.pb.h"
#include "core/analysis/compare/compare.h"
#include "core/query/head.h"
#include "core/query/run_store.h"

namespace benchwatch::query {

struct CompareOptions {
  // The smallest relative change of interest.
  double min_change = analysis::CompareOptions().min_change;
  // Whether people's decisions count.
  bool with_decisions = true;
  // In place of `min_change`, for counts of instructions.
  double min_count_change = analysis::CompareOptions().min_count_change;
};

// Judges the head that the request names against its baseline. No verdict is
// stored, so base results that arrive late renew it. Two revisions that are
// both named are judged by their levels (levels.h).
absl::StatusOr<v1::Comparison> Compare(RunStore& store,
                                       const v1::CompareRequest& request,
                                       const CompareOptions& options = {});

// The same for a head that the caller chose. In an environment that has
// `base_rows`, those are the baseline, as repeats of one commit.
absl::StatusOr<v1::Comparison> CompareHead(RunStore& store, const Head& head,
                                           absl::Span<const int> base_rows,
                                           const v1::CompareRequest& request,
                                           const CompareOptions& options);

// Leaves only that suite's rows, and their verdict. An empty `name` means all.
// NotFound if it has no row.
absl::Status KeepSuite(const std::string& name, v1::Comparison& report);

// Has the report call its base `name`, after that was looked up elsewhere.
void NameBaseOfRegains(const std::string& name, v1::Comparison& report);

}  // namespace benchwatch::query

#endif  // CORE_QUERY_COMPARE_H_
