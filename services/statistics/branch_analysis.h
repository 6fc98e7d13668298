// Brings one branch's line, findings and incidents up to date.
#ifndef SERVICES_STATISTICS_BRANCH_ANALYSIS_H_
#define SERVICES_STATISTICS_BRANCH_ANALYSIS_H_

#include <string>

#include "absl/status/statusor.h"
#include "benchwatch/v1/policy.pb.h"
#include "services/statistics/examine.h"
#include "storage/database.h"
#include "storage/ledger.h"
#include "storage/projects.h"

namespace benchwatch::statistics {

// What the branches of one analysis share.
struct AnalysisInput {
  const storage::Project& project;
  const storage::Ledger& ledger;
  const v1::Policy& rules;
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
