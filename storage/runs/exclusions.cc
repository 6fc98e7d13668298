#include "storage/runs/exclusions.h"

#include "core/model/commit_graph.h"

namespace benchwatch::storage {

absl::Status SaveExclusion(Transaction& transaction, int64_t project_id,
                           v1::Run run) {
  const int64_t id = run.id();
  run.clear_id();
  return transaction.Execute(
      R"(
      UPDATE runs SET excluded = $3, enters_history = $4, body = $5
      WHERE project_id = $1 AND id = $2)",
      {project_id, id, run.has_exclusion(), model::EntersHistory(run), run});
}

}  // namespace benchwatch::storage
