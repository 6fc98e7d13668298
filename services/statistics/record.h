// Stores the outcome of an analysis.
#ifndef SERVICES_STATISTICS_RECORD_H_
#define SERVICES_STATISTICS_RECORD_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/finding.pb.h"
#include "core/query/detect.h"
#include "services/statistics/branch_analysis.h"

namespace benchwatch::statistics {

// Replaces the branch's findings and incidents, keeping the ids of those that
// were there before, and queues an announcement for each incident whose state
// changed; after nothing but an import, not for new ones. The caller holds the
// project's analysis lock. Returns true if an incident that another branch has
// was merged away, so that this must be repeated for that branch.
absl::StatusOr<bool> RecordFindings(storage::Transaction& transaction,
                                    const AnalysisInput& input,
                                    const query::BranchHistory& history,
                                    query::BranchFindings found);

// Withdraws the findings and incidents of all other branches than `tracked`,
// and tells no one: nothing about them has changed but the interest.
absl::Status RetireUntrackedBranches(storage::Transaction& transaction,
                                     int64_t project_id,
                                     const std::vector<std::string>& tracked);

}  // namespace benchwatch::statistics

#endif  // SERVICES_STATISTICS_RECORD_H_
