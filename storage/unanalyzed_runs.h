// The table `unanalyzed_runs`.
#ifndef STORAGE_UNANALYZED_RUNS_H_
#define STORAGE_UNANALYZED_RUNS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "storage/database.h"

namespace benchwatch::storage {

// `revises` if their upload changed what earlier ones said of commit order.
absl::Status MarkUnanalyzed(Transaction& transaction, int64_t project_id,
                            const std::vector<int64_t>& run_ids, bool revises);

absl::Status MarkAnalyzed(Transaction& transaction, int64_t project_id,
                          const std::vector<int64_t>& run_ids);

// False too if there is no such run.
absl::StatusOr<bool> IsAnalyzed(Transaction& transaction, int64_t project_id,
                                int64_t run_id);

// The runs that await analysis.
struct UnanalyzedRuns {
  std::vector<int64_t> run_ids;
  // What those that enter history name as their branch, each once.
  std::vector<std::string> branches;
  // True if there are some, and all are of an imported history.
  bool only_imports = false;
};

absl::StatusOr<UnanalyzedRuns> ListUnanalyzedRuns(Transaction& transaction,
                                                  int64_t project_id);

}  // namespace benchwatch::storage

#endif  // STORAGE_UNANALYZED_RUNS_H_
