// What it takes to tell which pull requests need another look.
#ifndef STORAGE_FINDINGS_REVIEWS_H_
#define STORAGE_FINDINGS_REVIEWS_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "benchwatch/v1/run.pb.h"
#include "storage/database/database.h"
#include "storage/projects/projects.h"

namespace benchwatch::storage {

// Records the project's settings_version as reviewed; false if that is no news.
absl::StatusOr<bool> UpdateReviewedSettings(Transaction& transaction,
                                            const Project& project);

// Those of the runs that belong to a pull request or enter history, without
// ids, ancestry and measurements.
absl::StatusOr<std::vector<v1::Run>> ListJudgedRuns(
    Transaction& transaction, int64_t project_id,
    const std::vector<int64_t>& run_ids);

// In the same form, one run for each pull request, environment and commit that
// was received within `age`: the newest `limit` of them.
absl::StatusOr<std::vector<v1::Run>> ListRecentPullRequestRuns(
    Transaction& transaction, int64_t project_id, absl::Duration age,
    int limit);

}  // namespace benchwatch::storage

#endif  // STORAGE_FINDINGS_REVIEWS_H_
