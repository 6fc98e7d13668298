// Brings one branch's findings and incidents up to date.
#ifndef SERVICES_STATISTICS_BRANCH_ANALYSIS_H_
#define SERVICES_STATISTICS_BRANCH_ANALYSIS_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/query/run_store.h"
#include "storage/database/database.h"
#include "storage/projects/projects.h"

namespace benchwatch::statistics {

// Whether the caller has gone, or the server is stopping.
using IsCancelled = absl::FunctionRef<bool()>;

// What the branches of one analysis share.
struct AnalysisInput {
  const storage::Project& project;
  query::RunStore& store;
  // As RecordFindings takes it.
  bool only_imports;
  IsCancelled is_cancelled;
};

struct BranchOutcome {
  int examined_windows = 0;
  // As RecordFindings returns it.
  bool merged_elsewhere = false;
};

// Leaves the findings alone unless the branch has changed, or `again` is set.
absl::StatusOr<BranchOutcome> AnalyzeBranch(storage::Transaction& transaction,
                                            const AnalysisInput& input,
                                            const std::string& branch,
                                            bool again);

}  // namespace benchwatch::statistics

#endif  // SERVICES_STATISTICS_BRANCH_ANALYSIS_H_
