#include "storage/findings/tracked_branches.h"

namespace benchwatch::storage {

absl::StatusOr<std::vector<v1::Incident>> ListIncidentsElsewhere(
    Transaction& transaction, const Branch& branch) {
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query(R"(
      SELECT body FROM incident_states WHERE project_id = $1 AND branch <> $2
      ORDER BY incident_id, branch)",
                                     {branch.project_id, branch.name}));
  return rows.Messages<v1::Incident>(0);
}

absl::StatusOr<bool> AreBranchesAnalyzed(Transaction& transaction,
                                         int64_t project_id,
                                         int64_t settings_version) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query("SELECT bool_and(settings_version = $2)"
                        " FROM analyzed_branches WHERE project_id = $1",
                        {project_id, settings_version}));
  return rows.at(0, 0).Boolean();
}

absl::StatusOr<std::vector<std::string>> ForgetOtherBranches(
    Transaction& transaction, int64_t project_id,
    const std::vector<std::string>& kept) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query(
          R"(
      WITH windows AS (
        DELETE FROM analyzed_windows
        WHERE project_id = $1 AND branch <> ALL($2::text[]))
      DELETE FROM analyzed_branches
      WHERE project_id = $1 AND branch <> ALL($2::text[])
      RETURNING branch)",
          {project_id, std::vector<Value>(kept.begin(), kept.end())}));
  return rows.Texts(0);
}

}  // namespace benchwatch::storage
