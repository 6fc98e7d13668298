#include "storage/findings/incidents.h"

#include "absl/strings/str_cat.h"
#include "core/model/reason.h"
#include "core/model/text.h"
#include "core/model/times.h"
#include "storage/findings/stored_rows.h"

namespace benchwatch::storage {

absl::StatusOr<std::vector<v1::Incident>> ListIncidents(
    Transaction& transaction, const Branch& branch,
    const IncidentFilter& filter) {
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(
                                        R"(
          SELECT body FROM incident_states
          WHERE project_id = $1 AND branch = $2
            AND ($3::smallint[] IS NULL OR state = ANY($3))
            AND ($4::bigint[] IS NULL OR incident_id = ANY($4))
          ORDER BY position DESC, incident_id)",
                                        {branch.project_id, branch.name,
                                         filter.states, filter.ids}));
  return rows.Messages<v1::Incident>(0);
}

absl::StatusOr<v1::Incident> FindIncident(Transaction& transaction,
                                          const Branch& branch, int64_t id) {
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query(R"(
      SELECT body FROM incidents JOIN incident_states USING (project_id)
      WHERE project_id = $1 AND branch = $2 AND id = $3
        AND incident_id = coalesce(merged_into, id))",
                                     {branch.project_id, branch.name, id}));
  if (rows.empty()) {
    return model::WithReason(
        absl::NotFoundError(absl::StrCat(
            "there is no incident ", id, " on ", model::Quote(branch.name),
            "; `benchwatch findings` lists the incidents")),
        "INCIDENT_NOT_FOUND");
  }
  v1::Incident incident;
  RETURN_IF_ERROR(rows.at(0, 0).ParseInto(&incident));
  return incident;
}

absl::StatusOr<int64_t> LastIncidentId(Transaction& transaction,
                                       int64_t project_id) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query("SELECT max(id) FROM incidents WHERE project_id = $1",
                        {project_id}));
  return rows.at(0, 0).Integer();
}

absl::Status SaveIncidents(Transaction& transaction, const Branch& branch,
                           const model::FirstParentHistory& first_parents,
                           absl::Span<const v1::Incident> incidents) {
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query(
                       "SELECT incident_id, position, body FROM incident_states"
                       " WHERE project_id = $1 AND branch = $2",
                       {branch.project_id, branch.name}));
  StoredRows saved(rows);
  Batch batch;
  for (const v1::Incident& incident : incidents) {
    const int position = first_parents.Find(incident.commit()).value_or(0);
    if (saved.RemoveAndCompare(incident.id(), position, incident)) continue;
    batch.Add({incident.id(), static_cast<int>(incident.state()), position,
               incident, incident.imported(), incident.commit(),
               incident.has_commit_time()
                   ? model::FromProto(incident.commit_time())
                   : Value(),
               incident.commit_subject(), incident.last_good_commit(),
               incident.first_bad_commit(), incident.finding_count(),
               std::vector<Value>(incident.environments().begin(),
                                  incident.environments().end())});
  }
  if (batch.empty()) return absl::OkStatus();
  return transaction.Execute(R"(
      WITH created AS (
        INSERT INTO incidents (project_id, id) SELECT $1, unnest($3::bigint[])
        ON CONFLICT DO NOTHING)
      INSERT INTO incident_states
        (project_id, branch, incident_id, state, position, body, imported,
         revision, commit_time, commit_subject, last_good_revision,
         first_bad_revision, finding_count, environments)
      SELECT $1, $2, unnest($3::bigint[]), unnest($4::smallint[]),
        unnest($5::integer[]), unnest($6::bytea[]), unnest($7::boolean[]),
        unnest($8::text[]), unnest($9::timestamptz[]), unnest($10::text[]),
        unnest($11::text[]), unnest($12::text[]), unnest($13::integer[]),
        unnest($14::text[])::text[]
      ON CONFLICT (project_id, branch, incident_id) DO UPDATE
      SET (state, position, body, imported, revision, commit_time,
           commit_subject, last_good_revision, first_bad_revision,
           finding_count, environments) = (
        SELECT state, position, body, imported, revision, commit_time,
           commit_subject, last_good_revision, first_bad_revision,
           finding_count, environments
        FROM (SELECT excluded.*) AS newer))",
                             batch.After({branch.project_id, branch.name}));
}

absl::Status MergeIncident(Transaction& transaction, int64_t project_id,
                           int64_t from, int64_t into) {
  return transaction.Execute(R"(
      WITH dropped AS (
        DELETE FROM incident_states WHERE project_id = $1 AND incident_id = $2)
      UPDATE incidents SET merged_into = $3
      WHERE project_id = $1 AND $2 IN (id, merged_into))",
                             {project_id, from, into});
}

}  // namespace benchwatch::storage
