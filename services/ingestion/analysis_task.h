// Hands a project on to statistics.
#ifndef SERVICES_INGESTION_ANALYSIS_TASK_H_
#define SERVICES_INGESTION_ANALYSIS_TASK_H_

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "storage/database/database.h"
#include "storage/projects/projects.h"

namespace benchwatch::ingestion {

// For new runs. Wake the relay once the transaction has been committed.
absl::Status QueueAnalysis(storage::Transaction& transaction,
                           const storage::Project& project,
                           absl::Duration delay = absl::ZeroDuration());

// The same for a change in how the stored runs are to be judged.
absl::Status QueueReanalysis(storage::Transaction& transaction,
                             const storage::Project& project);

}  // namespace benchwatch::ingestion

#endif  // SERVICES_INGESTION_ANALYSIS_TASK_H_
