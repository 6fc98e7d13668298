// Deleting what is old. Each call does a bounded share of the work, and returns
// for how many runs; call it again until that is 0.
#ifndef STORAGE_RUNS_RETENTION_H_
#define STORAGE_RUNS_RETENTION_H_

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "storage/database/database.h"

namespace benchwatch::storage {

// Of runs that were stored more than `age` ago. Their trials and values stay.
absl::StatusOr<int> DropOldSamples(Transaction& transaction,
                                   absl::Duration age);

// Likewise. Those runs' verdicts stay the same, and name no function any more.
absl::StatusOr<int> DropOldProfiles(Transaction& transaction,
                                    absl::Duration age);

// The runs of pull requests that have had no new one for `age`.
absl::StatusOr<int> DropOldPullRequestRuns(Transaction& transaction,
                                           absl::Duration age);

}  // namespace benchwatch::storage

#endif  // STORAGE_RUNS_RETENTION_H_
