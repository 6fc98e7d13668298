// What the analysis of one branch has to know of the others.
#ifndef STORAGE_FINDINGS_TRACKED_BRANCHES_H_
#define STORAGE_FINDINGS_TRACKED_BRANCHES_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/finding.pb.h"
#include "storage/database/database.h"
#include "storage/findings/analyses.h"

namespace benchwatch::storage {

// The incidents of the project's other branches, by id.
absl::StatusOr<std::vector<v1::Incident>> ListIncidentsElsewhere(
    Transaction& transaction, const Branch& branch);

// Whether some branch has been analysed, and all of them under these settings.
absl::StatusOr<bool> AreBranchesAnalyzed(Transaction& transaction,
                                         int64_t project_id,
                                         int64_t settings_version);

// Forgets the analyses of all branches but those in `kept`, and names them.
absl::StatusOr<std::vector<std::string>> ForgetOtherBranches(
    Transaction& transaction, int64_t project_id,
    const std::vector<std::string>& kept);

}  // namespace benchwatch::storage

#endif  // STORAGE_FINDINGS_TRACKED_BRANCHES_H_
