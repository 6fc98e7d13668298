#include "storage/queues/replies.h"

#include "core/model/status_macros.h"

namespace benchwatch::storage {

absl::StatusOr<WebhookState> LoadWebhookState(
    Transaction& transaction, const DestinationKey& destination) {
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"(
      SELECT heard::integer, (silent_since IS NOT NULL)::integer,
        extract(epoch FROM now() - silent_since)::bigint
      FROM forge_webhooks WHERE project_id = $1 AND destination = $2)",
                                                      {destination.project_id,
                                                       destination.name}));
  if (rows.empty()) return WebhookState();
  WebhookState state = {.heard = rows.at(0, 0).Integer() != 0};
  if (rows.at(0, 1).Integer() != 0)
    state.silence = absl::Seconds(rows.at(0, 2).Integer());
  return state;
}

absl::Status ExpectWebhookEvent(Transaction& transaction,
                                const DestinationKey& destination) {
  return transaction.Execute(R"(
      INSERT INTO forge_webhooks (project_id, destination, heard, silent_since)
      VALUES ($1, $2, false, now())
      ON CONFLICT (project_id, destination) DO UPDATE
      SET silent_since = coalesce(forge_webhooks.silent_since, now()))",
                             {destination.project_id, destination.name});
}

absl::Status RecordWebhookEvent(Transaction& transaction,
                                const DestinationKey& destination) {
  return transaction.Execute(R"(
      INSERT INTO forge_webhooks (project_id, destination, heard)
      VALUES ($1, $2, true)
      ON CONFLICT (project_id, destination) DO UPDATE
      SET heard = true, silent_since = NULL)",
                             {destination.project_id, destination.name});
}

absl::StatusOr<std::optional<std::string>> LoadAnswer(
    Transaction& transaction, const DestinationKey& destination,
    int64_t comment_id) {
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query(
                       R"(
      SELECT answer FROM forge_replies
      WHERE project_id = $1 AND destination = $2 AND comment_id = $3)",
                       {destination.project_id, destination.name, comment_id}));
  if (rows.empty()) return std::nullopt;
  return rows.at(0, 0).Text();
}

absl::Status SaveAnswer(Transaction& transaction,
                        const DestinationKey& destination, int64_t comment_id,
                        const std::string& answer) {
  return transaction.Execute(
      R"(
      INSERT INTO forge_replies (project_id, destination, comment_id, answer)
      VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING)",
      {destination.project_id, destination.name, comment_id, answer});
}

absl::StatusOr<std::vector<RedPullRequest>> ListRedPullRequests(
    Transaction& transaction, absl::Duration age) {
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"(
      SELECT projects.name, destination, pull_request
      FROM forge_verdicts AS told
        JOIN forge_webhooks USING (project_id, destination)
        JOIN projects ON projects.id = project_id
      WHERE heard AND severity > 0 AND EXISTS (
        SELECT FROM runs
        WHERE project_id = told.project_id AND pull_request = told.pull_request
          AND receive_time > now() - $1::interval))",
                                                      {age}));
  std::vector<RedPullRequest> found;
  found.reserve(rows.size());
  for (int row = 0; row < rows.size(); ++row) {
    found.push_back({rows.at(row, 0).Text(), rows.at(row, 1).Text(),
                     static_cast<int>(rows.at(row, 2).Integer())});
  }
  return found;
}

}  // namespace benchwatch::storage
