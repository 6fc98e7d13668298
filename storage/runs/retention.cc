#include "storage/runs/retention.h"

#include "storage/runs/commit_claims.h"

namespace benchwatch::storage {

absl::StatusOr<int> DropOldSamples(Transaction& transaction,
                                   absl::Duration age) {
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"(
      WITH old AS (
        SELECT project_id, id AS run_id FROM runs
        WHERE receive_time < now() - $1::interval AND EXISTS (
          SELECT FROM samples WHERE project_id = runs.project_id AND run_id = runs.id)
        LIMIT 100 FOR NO KEY UPDATE SKIP LOCKED),
      gone AS (DELETE FROM samples WHERE (project_id, run_id) IN (TABLE old))
      SELECT count(*) FROM old)",
                                                      {age}));
  return static_cast<int>(rows.at(0, 0).Integer());
}

absl::StatusOr<int> DropOldProfiles(Transaction& transaction,
                                    absl::Duration age) {
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"(
      DELETE FROM profiles WHERE (project_id, run_id) IN (
        SELECT p.project_id, run_id
        FROM profiles p JOIN runs r ON (r.project_id, r.id) = (p.project_id, run_id)
        WHERE receive_time < now() - $1::interval
        LIMIT 100 FOR UPDATE OF p SKIP LOCKED)
      RETURNING run_id)",
                                                      {age}));
  return rows.size();
}

absl::StatusOr<int> DropOldPullRequestRuns(Transaction& transaction,
                                           absl::Duration age) {
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"(
      WITH old AS (
        SELECT project_id, id AS run_id FROM runs
        WHERE (project_id, pull_request) IN (
          SELECT project_id, pull_request FROM runs WHERE pull_request IS NOT NULL
          GROUP BY 1, 2 HAVING max(receive_time) < now() - $1::interval)
        LIMIT 100 FOR UPDATE SKIP LOCKED),
      a AS (DELETE FROM samples WHERE (project_id, run_id) IN (TABLE old)),
      b AS (DELETE FROM measurements WHERE (project_id, run_id) IN (TABLE old)),
      c AS (DELETE FROM runs WHERE (project_id, id) IN (TABLE old))
      SELECT project_id, count(*) FROM old GROUP BY 1 ORDER BY 1)",
                                                      {age}));
  int count = 0;
  for (int row = 0; row < rows.size(); ++row) {
    RETURN_IF_ERROR(ForgetDeletedRuns(transaction, rows.at(row, 0).Integer()));
    count += static_cast<int>(rows.at(row, 1).Integer());
  }
  return count;
}

}  // namespace benchwatch::storage
