#include "storage/runs/deletion.h"

#include "absl/strings/str_cat.h"
#include "storage/runs/commit_claims.h"

namespace benchwatch::storage {
namespace {

// In these lists, each table comes before those that it refers to.
constexpr const char* kPointTables[] = {"samples", "measurements"};
constexpr const char* kConclusionTables[] = {
    "announcements", "triage",           "findings",         "incident_states",
    "incidents",     "analyzed_windows", "analyzed_branches"};
// All others that have a project's rows, but `tokens`, and `profiles`, which go
// with their runs.
constexpr const char* kOtherProjectTables[] = {
    "outbox",         "bindings",       "forge_comments",    "forge_replies",
    "forge_webhooks", "forge_verdicts", "reviewed_settings", "unanalyzed_runs",
    "runs",           "commit_claims",  "renamed_series",    "series_lists",
    "series",         "policies"};

absl::Status DeleteFrom(Transaction& transaction, int64_t project_id,
                        absl::Span<const char* const> tables) {
  for (const char* table : tables) {
    RETURN_IF_ERROR(transaction.Execute(
        absl::StrCat("DELETE FROM ", table, " WHERE project_id = $1"),
        {project_id}));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status DeletePoints(Transaction& transaction, int64_t project_id,
                          const std::vector<int64_t>& run_ids) {
  for (const char* table : kPointTables) {
    RETURN_IF_ERROR(transaction.Execute(
        absl::StrCat("DELETE FROM ", table,
                     " WHERE project_id = $1 AND run_id = ANY($2::bigint[])"),
        {project_id, run_ids}));
  }
  return absl::OkStatus();
}

absl::Status DeleteRuns(Transaction& transaction, int64_t project_id,
                        const std::vector<int64_t>& run_ids) {
  RETURN_IF_ERROR(DeletePoints(transaction, project_id, run_ids));
  RETURN_IF_ERROR(transaction.Execute(
      "DELETE FROM runs WHERE project_id = $1 AND id = ANY($2::bigint[])",
      {project_id, run_ids}));
  return ForgetDeletedRuns(transaction, project_id);
}

absl::Status DeleteSeries(Transaction& transaction, int64_t project_id,
                          const query::IdSet& series) {
  return transaction.Execute(R"(
      WITH lists AS (DELETE FROM series_lists WHERE project_id = $1),
      renamed AS (
        DELETE FROM renamed_series WHERE project_id = $1 AND series_id = ANY($2::bigint[]))
      DELETE FROM series WHERE project_id = $1 AND id = ANY($2::bigint[]))",
                             {project_id, series.ids()});
}

absl::Status DeleteConclusions(Transaction& transaction, int64_t project_id) {
  return DeleteFrom(transaction, project_id, kConclusionTables);
}

absl::Status DeleteProject(Transaction& transaction, int64_t project_id) {
  RETURN_IF_ERROR(DeleteFrom(transaction, project_id, kPointTables));
  RETURN_IF_ERROR(DeleteConclusions(transaction, project_id));
  RETURN_IF_ERROR(DeleteFrom(transaction, project_id, kOtherProjectTables));
  return transaction.Execute(R"(
      WITH emptied AS (
        UPDATE tokens SET name = '', secret_hash = '', revoked = true, body = ''
        WHERE project_id = $1)
      DELETE FROM projects WHERE id = $1)",
                             {project_id});
}

}  // namespace benchwatch::storage
