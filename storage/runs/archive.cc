#include "storage/runs/archive.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/model/series.h"
#include "core/model/times.h"
#include "storage/projects/policies.h"
#include "storage/runs/profiles.h"
#include "storage/runs/run_scan.h"

namespace benchwatch::storage {
namespace {

using RowToRecord =
    absl::FunctionRef<absl::Status(const Rows&, int, v1::ArchiveRecord&)>;

// Reads a query of the project $1 through a cursor, and makes a record of each
// row.
absl::Status EachRow(Transaction& transaction, int64_t project_id,
                     absl::string_view query, RowToRecord fill,
                     RecordSink sink) {
  RETURN_IF_ERROR(transaction.Execute(
      absl::StrCat("DECLARE archive CURSOR FOR ", query), {project_id}));
  while (true) {
    ASSIGN_OR_RETURN(const Rows rows,
                     transaction.Query("FETCH 1000 FROM archive"));
    if (rows.empty()) return transaction.Execute("CLOSE archive");
    for (int row = 0; row < rows.size(); ++row) {
      v1::ArchiveRecord record;
      RETURN_IF_ERROR(fill(rows, row, record));
      RETURN_IF_ERROR(sink(record));
    }
  }
}

// For queries whose first column is all that a record holds.
template <typename Message>
auto BodyInto(Message* (v1::ArchiveRecord::*field)()) {
  return [field](const Rows& rows, int row, v1::ArchiveRecord& record) {
    return rows.at(row, 0).ParseInto((record.*field)());
  };
}

absl::Status ReadArchivedRuns(Transaction& transaction, const Project& project,
                              RecordSink sink) {
  // In the archive, the claim with the id claim_ids[i] has the number i + 1.
  std::vector<int64_t> claim_ids;
  const auto fill_claim = [&](const Rows& rows, int row,
                              v1::ArchiveRecord& record) {
    claim_ids.push_back(rows.at(row, 1).Integer());
    return rows.at(row, 0).ParseInto(record.mutable_claim());
  };
  RETURN_IF_ERROR(EachRow(transaction, project.id, R"(
      SELECT body, id FROM commit_claims WHERE project_id = $1 AND attributed
      ORDER BY id)",
                          fill_claim, sink));
  ASSIGN_OR_RETURN(const std::vector<int64_t> profiled,
                   ListProfiledRuns(transaction, project.id));
  const auto start = [&](const ScannedRun& scanned) -> absl::Status {
    v1::ArchiveRecord record;
    v1::ArchivedRun& archived = *record.mutable_run();
    *archived.mutable_run() = scanned.run;
    if (std::ranges::binary_search(profiled, scanned.run.id())) {
      ASSIGN_OR_RETURN(*archived.mutable_run()->mutable_profiles(),
                       LoadProfiles(transaction, project.id, scanned.run.id()));
    }
    *archived.mutable_receive_time() = model::ToProto(scanned.receive_time);
    archived.set_content_digest(scanned.content_digest);
    for (const int64_t bound : scanned.claims.bounds()) {
      archived.add_claims(static_cast<int>(
          1 + std::ranges::lower_bound(claim_ids, bound) - claim_ids.begin()));
    }
    return sink(record);
  };
  const auto add = [&](int64_t /*series_id*/, const v1::Series& series,
                       v1::Measurement& measurement) {
    model::CopySeriesIdentity(series, &measurement);
    // Only lent to the record, so that its memory serves the next one.
    v1::ArchiveRecord record;
    record.unsafe_arena_set_allocated_measurement(&measurement);
    absl::Status status = sink(record);
    record.unsafe_arena_release_measurement();
    return status;
  };
  return ScanRuns(transaction, project, {}, {start, add});
}

absl::Status ReadArchivedIncidents(Transaction& transaction, int64_t project_id,
                                   RecordSink sink) {
  const auto fill = [](const Rows& rows, int row, v1::ArchiveRecord& record) {
    v1::ArchivedIncident& incident = *record.mutable_incident();
    incident.set_id(rows.at(row, 0).Integer());
    incident.set_merged_into(rows.at(row, 1).Integer());
    *incident.mutable_create_time() = model::ToProto(rows.at(row, 2).Time());
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(EachRow(transaction, project_id, R"(
      SELECT id, merged_into, create_time
      FROM incidents WHERE project_id = $1 ORDER BY id)",
                          fill, sink));
  RETURN_IF_ERROR(EachRow(transaction, project_id, R"(
      SELECT body FROM incident_states WHERE project_id = $1
      ORDER BY incident_id, branch)",
                          BodyInto(&v1::ArchiveRecord::mutable_incident_state),
                          sink));
  RETURN_IF_ERROR(EachRow(transaction, project_id, R"(
      SELECT body FROM findings WHERE project_id = $1 AND NOT withdrawn
      ORDER BY id)",
                          BodyInto(&v1::ArchiveRecord::mutable_finding), sink));
  return EachRow(transaction, project_id, R"(
      SELECT body FROM findings WHERE project_id = $1 AND withdrawn
      ORDER BY id)",
                 BodyInto(&v1::ArchiveRecord::mutable_withdrawn_finding), sink);
}

absl::Status ReadArchivedTriage(Transaction& transaction, int64_t project_id,
                                RecordSink sink) {
  const auto fill = [](const Rows& rows, int row, v1::ArchiveRecord& record) {
    v1::ArchivedTriage& decision = *record.mutable_triage();
    decision.set_incident_id(rows.at(row, 0).Integer());
    decision.set_pull_request(static_cast<int>(rows.at(row, 1).Integer()));
    RETURN_IF_ERROR(rows.at(row, 2).ParseInto(decision.mutable_triage()));
    const Field covered = rows.at(row, 3);
    return covered.is_null() ? absl::OkStatus()
                             : covered.ParseInto(decision.mutable_covered());
  };
  const auto with_rows = [&](v1::ArchiveRecord& record) -> absl::Status {
    google::protobuf::RepeatedPtrField<v1::Row> covered;
    if (record.triage().has_covered()) {
      covered.Swap(record.mutable_triage()->mutable_covered()->mutable_rows());
    }
    RETURN_IF_ERROR(sink(record));
    for (v1::Row& row : covered) {
      v1::ArchiveRecord next;
      *next.mutable_covered_row() = std::move(row);
      RETURN_IF_ERROR(sink(next));
    }
    return absl::OkStatus();
  };
  return EachRow(transaction, project_id, R"(
      SELECT incident_id, pull_request, body, covered FROM triage
      WHERE project_id = $1 ORDER BY id)",
                 fill, with_rows);
}

}  // namespace

absl::Status ReadArchive(Transaction& transaction, const Project& project,
                         RecordSink sink) {
  const auto fill_header = [&](const Rows& rows, int row,
                               v1::ArchiveRecord& record) {
    v1::ArchiveHeader& header = *record.mutable_archive();
    header.set_version(kArchiveVersion);
    header.set_project(project.name);
    header.set_default_branch(rows.at(row, 0).Text());
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(EachRow(transaction, project.id,
                          "SELECT default_branch FROM projects WHERE id = $1",
                          fill_header, sink));
  v1::ArchiveRecord policy;
  ASSIGN_OR_RETURN(*policy.mutable_policy(),
                   LoadPolicy(transaction, project.id));
  RETURN_IF_ERROR(sink(policy));
  RETURN_IF_ERROR(EachRow(transaction, project.id, R"(
      SELECT body FROM commit_claims WHERE project_id = $1 AND NOT attributed
      ORDER BY revision COLLATE "C")",
                          BodyInto(&v1::ArchiveRecord::mutable_commit), sink));
  RETURN_IF_ERROR(ReadArchivedRuns(transaction, project, sink));
  RETURN_IF_ERROR(ReadArchivedIncidents(transaction, project.id, sink));
  return ReadArchivedTriage(transaction, project.id, sink);
}

absl::Status RestoreIncident(Transaction& transaction, int64_t project_id,
                             const v1::ArchivedIncident& incident) {
  return transaction.Execute(R"(
      INSERT INTO incidents (project_id, id, merged_into, create_time)
      VALUES ($1, $2, nullif($3::bigint, 0), $4))",
                             {project_id, incident.id(), incident.merged_into(),
                              model::FromProto(incident.create_time())});
}

}  // namespace benchwatch::storage
