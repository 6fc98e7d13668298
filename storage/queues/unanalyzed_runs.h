// The table `unanalyzed_runs`.
#ifndef STORAGE_QUEUES_UNANALYZED_RUNS_H_
#define STORAGE_QUEUES_UNANALYZED_RUNS_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "storage/database/database.h"

namespace benchwatch::storage {

absl::Status MarkUnanalyzed(Transaction& transaction, int64_t project_id,
                            const std::vector<int64_t>& run_ids);

absl::Status MarkAnalyzed(Transaction& transaction, int64_t project_id,
                          const std::vector<int64_t>& run_ids);

// False too if there is no such run.
absl::StatusOr<bool> IsAnalyzed(Transaction& transaction, int64_t project_id,
                                int64_t run_id);

// The runs that await analysis.
struct UnanalyzedRuns {
  std::vector<int64_t> run_ids;
  // True if one of them enters history.
  bool any_history = false;
  // True if there are some, and all are of an imported history.
  bool only_imports = false;
};

absl::StatusOr<UnanalyzedRuns> ListUnanalyzedRuns(Transaction& transaction,
                                                  int64_t project_id);

}  // namespace benchwatch::storage

#endif  // STORAGE_QUEUES_UNANALYZED_RUNS_H_
