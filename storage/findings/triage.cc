#include "storage/findings/triage.h"

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "core/model/reason.h"
#include "core/model/triage.h"

namespace benchwatch::storage {

absl::StatusOr<int64_t> ResolveIncidentId(Transaction& transaction,
                                          int64_t project_id, int64_t id) {
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"(
      SELECT coalesce(merged_into, id) FROM incidents
      WHERE project_id = $1 AND id = $2)",
                                                      {project_id, id}));
  if (rows.empty()) {
    return model::WithReason(
        absl::NotFoundError(
            absl::StrCat("there is no incident ", id,
                         "; `benchwatch findings` lists the incidents")),
        "INCIDENT_NOT_FOUND");
  }
  return rows.at(0, 0).Integer();
}

absl::Status FillTriage(Transaction& transaction, int64_t project_id,
                        absl::Span<v1::Incident* const> incidents) {
  if (incidents.empty()) return absl::OkStatus();
  absl::flat_hash_map<int64_t, v1::Incident*> by_id;
  std::vector<int64_t> ids;
  for (v1::Incident* incident : incidents) {
    by_id[ids.emplace_back(incident->id())] = incident;
    incident->clear_triage();
  }
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"(
      SELECT coalesce(merged_into, incidents.id), body
      FROM triage JOIN incidents
        ON incidents.project_id = triage.project_id AND incidents.id = incident_id
      WHERE triage.project_id = $1
        AND coalesce(merged_into, incidents.id) = ANY($2::bigint[])
      ORDER BY triage.id)",
                                                      {project_id, ids}));
  for (int row = 0; row < rows.size(); ++row) {
    v1::Incident& incident = *by_id.at(rows.at(row, 0).Integer());
    RETURN_IF_ERROR(rows.at(row, 1).ParseInto(incident.add_triage()));
  }
  for (v1::Incident* incident : incidents) {
    const model::TriageState state(incident->triage());
    incident->set_disposition(state.disposition);
    incident->set_bug(state.bug);
    incident->set_assignee(state.assignee);
  }
  return absl::OkStatus();
}

absl::StatusOr<int64_t> CountDecisions(Transaction& transaction,
                                       int64_t project_id) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query("SELECT count(*) FROM triage WHERE project_id = $1",
                        {project_id}));
  return rows.at(0, 0).Integer();
}

absl::Status AddIncidentTriage(Transaction& transaction, int64_t project_id,
                               int64_t incident_id, const v1::Triage& triage) {
  return transaction.Execute(
      R"(
      INSERT INTO triage (project_id, incident_id, disposition, bug, body)
      VALUES ($1, $2, $3, $4, $5))",
      {project_id, incident_id, static_cast<int>(triage.disposition()),
       triage.bug(), triage});
}

absl::StatusOr<std::vector<query::PullRequestDecision>>
ListPullRequestDecisions(Transaction& transaction, int64_t project_id,
                         std::optional<int> pull_request) {
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query(R"(
      SELECT pull_request, body, covered FROM triage
      WHERE project_id = $1 AND pull_request = coalesce($2, pull_request)
      ORDER BY id)",
                                     {project_id, pull_request}));
  std::vector<query::PullRequestDecision> decisions(rows.size());
  for (int row = 0; row < rows.size(); ++row) {
    query::PullRequestDecision& decision = decisions[row];
    decision.pull_request = static_cast<int>(rows.at(row, 0).Integer());
    RETURN_IF_ERROR(rows.at(row, 1).ParseInto(&decision.triage));
    RETURN_IF_ERROR(rows.at(row, 2).ParseInto(&decision.covered));
  }
  return decisions;
}

absl::Status AddPullRequestDecision(
    Transaction& transaction, int64_t project_id,
    const query::PullRequestDecision& decision) {
  const v1::Triage& triage = decision.triage;
  return transaction.Execute(R"(
      INSERT INTO triage
        (project_id, pull_request, disposition, bug, body, covered)
      VALUES ($1, $2, $3, $4, $5, $6))",
                             {project_id, decision.pull_request,
                              static_cast<int>(triage.disposition()),
                              triage.bug(), triage, decision.covered});
}

}  // namespace benchwatch::storage
