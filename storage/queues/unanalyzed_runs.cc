#include "storage/queues/unanalyzed_runs.h"

namespace benchwatch::storage {

absl::Status MarkUnanalyzed(Transaction& transaction, int64_t project_id,
                            const std::vector<int64_t>& run_ids) {
  return transaction.Execute(
      "INSERT INTO unanalyzed_runs SELECT $1, unnest($2::bigint[])",
      {project_id, run_ids});
}

absl::Status MarkAnalyzed(Transaction& transaction, int64_t project_id,
                          const std::vector<int64_t>& run_ids) {
  return transaction.Execute(
      "DELETE FROM unanalyzed_runs"
      " WHERE project_id = $1 AND run_id = ANY($2::bigint[])",
      {project_id, run_ids});
}

absl::StatusOr<bool> IsAnalyzed(Transaction& transaction, int64_t project_id,
                                int64_t run_id) {
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"(
      SELECT FROM runs WHERE project_id = $1 AND id = $2 AND NOT EXISTS (
        SELECT FROM unanalyzed_runs WHERE project_id = $1 AND run_id = $2))",
                                                      {project_id, run_id}));
  return !rows.empty();
}

absl::StatusOr<UnanalyzedRuns> ListUnanalyzedRuns(Transaction& transaction,
                                                  int64_t project_id) {
  // For a project that is too new to have statistics, the planner would compare
  // each of its runs with each that waits. IS TRUE makes it use a hash table.
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"(
      WITH waiting AS (SELECT run_id FROM unanalyzed_runs WHERE project_id = $1)
      SELECT id, enters_history, imported FROM runs
      WHERE project_id = $1
        AND id BETWEEN (SELECT min(run_id) FROM waiting)
                   AND (SELECT max(run_id) FROM waiting)
        AND (id IN (SELECT run_id FROM waiting)) IS TRUE)",
                                                      {project_id}));
  UnanalyzedRuns waiting{.only_imports = !rows.empty()};
  for (int row = 0; row < rows.size(); ++row) {
    waiting.run_ids.push_back(rows.at(row, 0).Integer());
    const bool enters_history = rows.at(row, 1).Boolean();
    waiting.only_imports &= enters_history && rows.at(row, 2).Boolean();
    waiting.any_history |= enters_history;
  }
  return waiting;
}

}  // namespace benchwatch::storage
