#include "storage/findings/analyses.h"

namespace benchwatch::storage {

absl::StatusOr<bool> UpdateFingerprint(Transaction& transaction,
                                       const Branch& branch,
                                       int64_t settings_version,
                                       const std::string& fingerprint) {
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query(R"(
      INSERT INTO analyzed_branches AS old VALUES ($1, $2, $3, $4)
      ON CONFLICT (project_id, branch) DO UPDATE
      SET fingerprint = $3, settings_version = $4 WHERE old.fingerprint <> $3
      RETURNING 1)",
                                     {branch.project_id, branch.name,
                                      fingerprint, settings_version}));
  return !rows.empty();
}

absl::StatusOr<absl::flat_hash_map<std::string, v1::Detection>> KeepWindows(
    Transaction& transaction, const Branch& branch,
    const std::vector<std::string>& fingerprints) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query(
          R"(
          WITH outdated AS (
            DELETE FROM analyzed_windows WHERE project_id = $1 AND branch = $2
              AND fingerprint <> ALL($3::text[]))
          SELECT fingerprint, body FROM analyzed_windows
          WHERE project_id = $1 AND branch = $2 AND fingerprint = ANY($3))",
          {branch.project_id, branch.name,
           std::vector<Value>(fingerprints.begin(), fingerprints.end())}));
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
