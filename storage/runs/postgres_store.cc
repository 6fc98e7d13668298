#include "storage/runs/postgres_store.h"

#include "absl/container/flat_hash_map.h"
#include "core/model/status_macros.h"
#include "storage/findings/findings.h"
#include "storage/findings/incidents.h"
#include "storage/findings/triage.h"
#include "storage/runs/blocks.h"
#include "storage/runs/commit_claims.h"
#include "storage/runs/index_cache.h"
#include "storage/runs/points.h"
#include "storage/runs/profiles.h"
#include "storage/runs/runs.h"

namespace benchwatch::storage {

absl::StatusOr<PostgresStore> PostgresStore::Open(Transaction& transaction,
                                                  const Project& project) {
  ASSIGN_OR_RETURN(auto index,
                   transaction.indexes().Load(transaction, project));
  return PostgresStore(transaction, project, std::move(index));
}

absl::StatusOr<model::Runs> PostgresStore::LoadHeaders(
    model::Timeline& timeline) {
  if (timeline.runs.empty()) return model::Runs();
  std::vector<int64_t> ids;
  ids.reserve(timeline.runs.size());
  for (const model::TimelineRun& entry : timeline.runs)
    ids.push_back(entry.run->id());
  ASSIGN_OR_RETURN(model::Runs headers, ListRuns(transaction_, project_.id,
                                                 {.ids = std::move(ids)}));
  absl::flat_hash_map<int64_t, const v1::Run*> by_id;
  for (const v1::Run& header : headers) by_id[header.id()] = &header;
  for (model::TimelineRun& entry : timeline.runs) {
    const auto header = by_id.find(entry.run->id());
    if (header == by_id.end()) return query::NoSuchRun(entry.run->id());
    entry.run = header->second;
  }
  return headers;
}

absl::StatusOr<v1::Run> PostgresStore::LoadRun(int row) {
  std::vector<EncodedMeasurements> measurements;
  ASSIGN_OR_RETURN(model::Runs runs, LoadEncodedRuns({row}, measurements));
  for (const std::string& piece : measurements[0]) {
    if (!runs[0].MergeFromString(piece)) return DamagedBlock(IdOf(row));
  }
  return std::move(runs[0]);
}

absl::StatusOr<query::RunProfiles> PostgresStore::LoadProfiles(int row) {
  return storage::LoadProfiles(transaction_, project_.id, IdOf(row));
}

absl::StatusOr<model::Runs> PostgresStore::LoadEncodedRuns(
    absl::Span<const int> rows,
    std::vector<EncodedMeasurements>& measurements) {
  model::Timeline outlines;
  for (const int row : rows) {
    outlines.runs.push_back({0, index_->runs()[row].run, row});
  }
  ASSIGN_OR_RETURN(const model::Runs headers, LoadHeaders(outlines));
  ASSIGN_OR_RETURN(measurements,
                   LoadMeasurements(transaction_, project_.id, *index_, rows));
  model::Runs runs;
  for (const model::TimelineRun& entry : outlines.runs)
    *runs.Add() = *entry.run;
  return runs;
}

absl::StatusOr<std::vector<v1::Commit>> PostgresStore::LoadAncestry(int row) {
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction_.Query("SELECT claim_ranges FROM runs"
                                      " WHERE project_id = $1 AND id = $2",
                                      {project_.id, IdOf(row)}));
  if (rows.empty()) return query::NoSuchRun(IdOf(row));
  return LoadClaims(transaction_, project_.id,
                    query::IdSet::FromBounds(rows.at(0, 0).Integers()));
}

absl::StatusOr<std::vector<query::SeriesObservations>>
PostgresStore::LoadObservations(const model::Timeline& timeline,
                                const query::IdSet& series,
                                int sampled_commits) {
  return storage::LoadObservations(transaction_, project_, *index_, timeline,
                                   series, sampled_commits, held_);
}

absl::StatusOr<std::vector<query::PullRequestDecision>>
PostgresStore::ListDecisions(std::optional<int> pull_request) {
  return ListPullRequestDecisions(transaction_, project_.id, pull_request);
}

absl::StatusOr<std::vector<v1::Incident>> PostgresStore::ListOpenIncidents(
    const std::string& branch) {
  const Branch own{project_.id, branch};
  ASSIGN_OR_RETURN(
      auto open,
      ListIncidents(transaction_, own,
                    {.states = std::vector<int64_t>{v1::STATE_OPEN}}));
  for (v1::Incident& incident : open) {
    if (incident.finding_count() <= incident.findings_size()) continue;
    ASSIGN_OR_RETURN(
        const auto all,
        ListFindings(transaction_, own, {.incident_id = incident.id()}));
    incident.mutable_findings()->Assign(all.items.begin(), all.items.end());
  }
  return open;
}

}  // namespace benchwatch::storage
