// The table `profiles`. A run's row there is deleted with the run.
#ifndef STORAGE_RUNS_PROFILES_H_
#define STORAGE_RUNS_PROFILES_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/run.pb.h"
#include "core/query/run_store.h"
#include "storage/database/database.h"

namespace benchwatch::storage {

// The run must have its id. Does nothing if it has no profiles, or if some are
// stored already, so a run that is sent again can bring the ones it lacked.
absl::Status StoreProfiles(Transaction& transaction, int64_t project_id,
                           const v1::Run& run);

// Empty if the run has none.
absl::StatusOr<query::RunProfiles> LoadProfiles(Transaction& transaction,
                                                int64_t project_id,
                                                int64_t run_id);

// The ids of the project's runs that have profiles, in ascending order.
absl::StatusOr<std::vector<int64_t>> ListProfiledRuns(Transaction& transaction,
                                                      int64_t project_id);

// Deletes the profiles of the benchmarks that `run` no longer measures.
absl::Status DropOrphanedProfiles(Transaction& transaction, int64_t project_id,
                                  const v1::Run& run);

}  // namespace benchwatch::storage

#endif  // STORAGE_RUNS_PROFILES_H_
