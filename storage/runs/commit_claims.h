// The table `commit_claims`.
#ifndef STORAGE_RUNS_COMMIT_CLAIMS_H_
#define STORAGE_RUNS_COMMIT_CLAIMS_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "benchwatch/v1/run.pb.h"
#include "core/query/id_set.h"
#include "storage/database/database.h"

namespace benchwatch::storage {

// Hears of each run that gives a commit another parent than an earlier one did.
using DisputeSink = std::function<void(const v1::Run&, const std::string&)>;

// Stores what the runs' ancestries say, and returns each run's claims. It takes
// the project's lock on commits, so call it late in a transaction.
absl::StatusOr<std::vector<query::IdSet>> StoreClaims(
    Transaction& transaction, int64_t project_id,
    absl::Span<const v1::Run* const> runs, const DisputeSink& warn);

// Stores commits of which it is not known which runs told of them.
absl::Status StoreUnattributedClaims(Transaction& transaction,
                                     int64_t project_id,
                                     absl::Span<const v1::Commit> commits);

// To follow any deletion of runs. It deletes the claims that no run makes any
// more, and raises the project's removal_count.
absl::Status ForgetDeletedRuns(Transaction& transaction, int64_t project_id);

// In order of their ids.
absl::StatusOr<std::vector<v1::Commit>> LoadClaims(Transaction& transaction,
                                                   int64_t project_id,
                                                   const query::IdSet& ids);
absl::StatusOr<std::vector<v1::Commit>> LoadUnattributedClaims(
    Transaction& transaction, int64_t project_id);

}  // namespace benchwatch::storage

#endif  // STORAGE_RUNS_COMMIT_CLAIMS_H_
