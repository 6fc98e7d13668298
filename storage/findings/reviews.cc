#include "storage/findings/reviews.h"

#include "core/model/status_macros.h"

namespace benchwatch::storage {

absl::StatusOr<bool> UpdateReviewedSettings(Transaction& transaction,
                                            const Project& project) {
  ASSIGN_OR_RETURN(const Rows changed,
                   transaction.Query(R"(
      INSERT INTO reviewed_settings (project_id, settings_version)
      VALUES ($1, $2)
      ON CONFLICT (project_id) DO UPDATE SET settings_version = $2
      WHERE reviewed_settings.settings_version <> $2
      RETURNING 1)",
                                     {project.id, project.settings_version}));
  return !changed.empty();
}

absl::StatusOr<std::vector<v1::Run>> ListJudgedRuns(
    Transaction& transaction, int64_t project_id,
    const std::vector<int64_t>& run_ids) {
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"(
      SELECT body FROM runs
      WHERE project_id = $1 AND id = ANY($2::bigint[])
        AND (enters_history OR pull_request IS NOT NULL))",
                                                      {project_id, run_ids}));
  return rows.Messages<v1::Run>(0);
}

absl::StatusOr<std::vector<v1::Run>> ListRecentPullRequestRuns(
    Transaction& transaction, int64_t project_id, absl::Duration age,
    int limit) {
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query(R"(
      SELECT body FROM runs
      WHERE project_id = $1 AND id IN (
        SELECT max(id) FROM runs
        WHERE project_id = $1 AND pull_request IS NOT NULL
          AND receive_time > now() - $2::interval
        GROUP BY pull_request, environment, revision
        ORDER BY 1 DESC LIMIT $3))",
                                     {project_id, age, limit}));
  return rows.Messages<v1::Run>(0);
}

}  // namespace benchwatch::storage
