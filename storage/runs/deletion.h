// Deletes for good. Callers hold the project with ProjectLock::kExclusive.
#ifndef STORAGE_RUNS_DELETION_H_
#define STORAGE_RUNS_DELETION_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "core/query/id_set.h"
#include "storage/database/database.h"

namespace benchwatch::storage {

// Only the runs' measurements.
absl::Status DeletePoints(Transaction& transaction, int64_t project_id,
                          const std::vector<int64_t>& run_ids);

// With their measurements, and what only they have said of commits.
absl::Status DeleteRuns(Transaction& transaction, int64_t project_id,
                        const std::vector<int64_t>& run_ids);

// No run may have them any more. Their ids stay unused, or go to new series.
absl::Status DeleteSeries(Transaction& transaction, int64_t project_id,
                          const query::IdSet& series);

// All findings, incidents and decisions, and the record of their alerts.
absl::Status DeleteConclusions(Transaction& transaction, int64_t project_id);

// Its tokens stay as empty rows, so that the server goes on asking for one.
absl::Status DeleteProject(Transaction& transaction, int64_t project_id);

}  // namespace benchwatch::storage

#endif  // STORAGE_RUNS_DELETION_H_
