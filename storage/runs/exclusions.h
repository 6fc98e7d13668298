// The one change that a stored run can undergo.
#ifndef STORAGE_RUNS_EXCLUSIONS_H_
#define STORAGE_RUNS_EXCLUSIONS_H_

#include <cstdint>

#include "absl/status/status.h"
#include "benchwatch/v1/run.pb.h"
#include "storage/database/database.h"

namespace benchwatch::storage {

// Stores whether `run`, which is as FindRun gave it but for that, is excluded.
absl::Status SaveExclusion(Transaction& transaction, int64_t project_id,
                           v1::Run run);

}  // namespace benchwatch::storage

#endif  // STORAGE_RUNS_EXCLUSIONS_H_
