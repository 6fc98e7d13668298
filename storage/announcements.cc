#include "storage/announcements.h"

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

}  // namespace benchwatch::storage
