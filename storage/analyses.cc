#include "storage/analyses.h"

namespace benchwatch::storage {

absl::StatusOr<std::vector<int64_t>> ListUnanalyzedRuns(
    Transaction& transaction, int64_t project_id) {
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"(
      SELECT id FROM runs WHERE project_id = $1
      EXCEPT SELECT run_id FROM analyzed_runs WHERE project_id = $1)",
                                                      {project_id}));
  std::vector<int64_t> ids(rows.size());
  for (int row = 0; row < rows.size(); ++row) {
    ids[row] = rows.at(row, 0).Integer();
  }
  return ids;
}

absl::StatusOr<bool> IsAnalyzed(Transaction& transaction, int64_t project_id,
                                int64_t run_id) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query(
          "SELECT FROM analyzed_runs WHERE project_id = $1 AND run_id = $2",
          {project_id, run_id}));
  return !rows.empty();
}

absl::Status MarkAnalyzed(Transaction& transaction, int64_t project_id,
                          const std::vector<int64_t>& run_ids) {
  return transaction.Execute(
      "INSERT INTO analyzed_runs SELECT $1, unnest($2::bigint[])",
      {project_id, run_ids});
}

absl::StatusOr<bool> UpdateFingerprint(Transaction& transaction,
                                       const Branch& branch,
                                       const std::string& fingerprint) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query(R"(
          INSERT INTO analyzed_branches VALUES ($1, $2, $3)
          ON CONFLICT (project_id, branch) DO UPDATE SET fingerprint = $3
          WHERE analyzed_branches.fingerprint <> $3
          RETURNING 1)",
                        {branch.project_id, branch.name, fingerprint}));
  return !rows.empty();
}

absl::StatusOr<absl::flat_hash_map<std::string, v1::Detection>> KeepWindows(
    Transaction& transaction, const Branch& branch,
    const std::vector<Value>& fingerprints) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query(R"(
          WITH outdated AS (
            DELETE FROM analyzed_windows WHERE project_id = $1 AND branch = $2
              AND fingerprint <> ALL($3::text[]))
          SELECT fingerprint, body FROM analyzed_windows
          WHERE project_id = $1 AND branch = $2 AND fingerprint = ANY($3))",
                        {branch.project_id, branch.name, fingerprints}));
  absl::flat_hash_map<std::string, v1::Detection> windows;
  for (int row = 0; row < rows.size(); ++row) {
    RETURN_IF_ERROR(
        rows.at(row, 1).ParseInto(&windows[rows.at(row, 0).Text()]));
  }
  return windows;
}

absl::Status InsertWindow(Transaction& transaction, const Branch& branch,
                          const std::string& fingerprint,
                          const v1::Detection& changes) {
  return transaction.Execute(
      "INSERT INTO analyzed_windows VALUES ($1, $2, $3, $4)",
      {branch.project_id, branch.name, fingerprint, changes});
}

}  // namespace benchwatch::storage
