#include "storage/queues/announcements.h"

namespace benchwatch::storage {

absl::StatusOr<v1::State> LastAnnounced(Transaction& transaction,
                                        const Branch& branch,
                                        int64_t incident_id,
                                        const std::string& destination) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query(R"(
          SELECT state FROM announcements JOIN incidents USING (project_id)
          WHERE project_id = $1 AND branch = $2 AND destination = $3
            AND incident_id = id AND $4 IN (id, merged_into)
          ORDER BY state = $5 DESC, id LIMIT 1)",
                        {branch.project_id, branch.name, destination,
                         incident_id, static_cast<int>(v1::STATE_OPEN)}));
  return rows.empty() ? v1::STATE_UNSPECIFIED
                      : static_cast<v1::State>(rows.at(0, 0).Integer());
}

absl::StatusOr<bool> WasEverAnnounced(Transaction& transaction,
                                      int64_t project_id, int64_t incident_id,
                                      const std::string& destination) {
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query(R"(
      SELECT FROM announcements JOIN incidents USING (project_id)
      WHERE project_id = $1 AND destination = $2
        AND incident_id = id AND $3 IN (id, merged_into) LIMIT 1)",
                                     {project_id, destination, incident_id}));
  return !rows.empty();
}

absl::StatusOr<std::vector<int64_t>> ListIncidentAliases(
    Transaction& transaction, int64_t project_id, int64_t incident_id) {
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query(R"(
      SELECT id FROM incidents
      WHERE project_id = $1 AND $2 IN (id, merged_into) ORDER BY id)",
                                     {project_id, incident_id}));
  std::vector<int64_t> ids(rows.size());
  for (int row = 0; row < rows.size(); ++row)
    ids[row] = rows.at(row, 0).Integer();
  return ids;
}

absl::Status RecordAnnouncement(Transaction& transaction, const Branch& branch,
                                const v1::Incident& incident,
                                const std::string& destination) {
  return transaction.Execute(
      R"(
      INSERT INTO announcements
        (project_id, incident_id, branch, destination, state)
      SELECT project_id, id, $2, $3, $5 FROM incidents
      WHERE project_id = $1 AND $4 IN (id, merged_into)
      ON CONFLICT (project_id, incident_id, branch, destination)
      DO UPDATE SET state = excluded.state)",
      {branch.project_id, branch.name, destination, incident.id(),
       static_cast<int>(incident.state())});
}

absl::StatusOr<CommentRecord> LoadCommentRecord(
    Transaction& transaction, const DestinationKey& destination,
    const std::string& subject) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query(R"(
      SELECT pull_request, nonce, comment_id FROM forge_comments
      WHERE project_id = $1 AND destination = $2 AND subject = $3)",
                        {destination.project_id, destination.name, subject}));
  if (rows.empty()) return CommentRecord();
  return CommentRecord{static_cast<int>(rows.at(0, 0).Integer()),
                       rows.at(0, 1).Text(), rows.at(0, 2).Integer()};
}

absl::Status SaveCommentRecord(Transaction& transaction,
                               const DestinationKey& destination,
                               const std::string& subject,
                               const CommentRecord& record) {
  return transaction.Execute(
      R"(
      INSERT INTO forge_comments
        (project_id, destination, subject, pull_request, nonce, comment_id)
      VALUES ($1, $2, $3, $4, $5, $6)
      ON CONFLICT (project_id, destination, subject) DO UPDATE
      SET pull_request = $4, nonce = $5, comment_id = $6)",
      {destination.project_id, destination.name, subject, record.pull_request,
       record.nonce, record.comment_id});
}

absl::StatusOr<VerdictRecord> LoadVerdictRecord(
    Transaction& transaction, const DestinationKey& destination,
    int pull_request) {
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query(R"(
      SELECT head, severity, status_digest FROM forge_verdicts
      WHERE project_id = $1 AND destination = $2 AND pull_request = $3)",
                                     {destination.project_id, destination.name,
                                      pull_request}));
  if (rows.empty()) return VerdictRecord();
  return VerdictRecord{rows.at(0, 0).Text(),
                       static_cast<int>(rows.at(0, 1).Integer()),
                       rows.at(0, 2).Text()};
}

absl::Status SaveVerdictRecord(Transaction& transaction,
                               const DestinationKey& destination,
                               int pull_request, const VerdictRecord& record) {
  return transaction.Execute(
      R"(
      INSERT INTO forge_verdicts
        (project_id, destination, pull_request, head, severity, status_digest)
      VALUES ($1, $2, $3, $4, $5, $6)
      ON CONFLICT (project_id, destination, pull_request) DO UPDATE
      SET head = $4, severity = $5, status_digest = $6)",
      {destination.project_id, destination.name, pull_request, record.head,
       record.severity, record.status_digest});
}

}  // namespace benchwatch::storage
