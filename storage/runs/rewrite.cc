#include "storage/runs/rewrite.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "core/model/history.h"
#include "core/model/series.h"
#include "storage/runs/deletion.h"
#include "storage/runs/points.h"
#include "storage/runs/profiles.h"
#include "storage/runs/run_scan.h"

namespace benchwatch::storage {
namespace {

// Gathers whole runs from a scan, and stores them again in batches.
class RunRewriter {
 public:
  using Edit = absl::FunctionRef<void(v1::Run&, std::string&)>;

  // `profiled` is what ListProfiledRuns gives.
  RunRewriter(Transaction& transaction, int64_t project_id, Edit edit,
              std::vector<int64_t> profiled)
      : transaction_(transaction),
        project_id_(project_id),
        edit_(edit),
        profiled_(std::move(profiled)) {}

  absl::Status Start(const ScannedRun& scanned) {
    constexpr size_t kBytesAtOnce = 2 << 20;
    if (bytes_ >= kBytesAtOnce) RETURN_IF_ERROR(Flush());
    *runs_.Add() = scanned.run;
    digests_.push_back(scanned.content_digest);
    return absl::OkStatus();
  }

  void Add(const v1::Series& series, v1::Measurement& measurement) {
    model::CopySeriesIdentity(series, &measurement);
    bytes_ += measurement.ByteSizeLong();
    *runs_.rbegin()->add_measurements() = std::move(measurement);
  }

  absl::Status Flush() {
    if (runs_.empty()) return absl::OkStatus();
    RETURN_IF_ERROR(EditRuns());
    std::vector<int64_t> ids;
    for (const v1::Run& run : runs_) {
      ids.push_back(run.id());
      if (!std::ranges::binary_search(profiled_, run.id())) continue;
      RETURN_IF_ERROR(DropOrphanedProfiles(transaction_, project_id_, run));
    }
    RETURN_IF_ERROR(DeletePoints(transaction_, project_id_, ids));
    const std::vector<NewRun> encoded = EncodeRuns(runs_);
    std::vector<const NewRun*> all;
    all.reserve(encoded.size());
    for (const NewRun& run : encoded) all.push_back(&run);
    ASSIGN_OR_RETURN(const std::vector<query::IdSet> series,
                     InsertPoints(transaction_, project_id_, all));
    Batch batch;
    for (int i = 0; i < runs_.size(); ++i) {
      v1::Run& run = runs_[i];
      run.clear_measurements();
      run.clear_id();
      batch.Add({ids[i], run.request_id(), digests_[i], run.environment(),
                 series[i].bounds(), run});
    }
    runs_ = {};
    digests_.clear();
    bytes_ = 0;
    return transaction_.Execute(R"(
        UPDATE runs SET request_id = new.request_id, content_digest = new.digest,
          environment = new.environment, series_ranges = new.series::bigint[],
          body = new.body
        FROM unnest($2::bigint[], $3::text[], $4::text[], $5::text[], $6::text[],
          $7::bytea[]) AS new (id, request_id, digest, environment, series, body)
        WHERE project_id = $1 AND runs.id = new.id AND runs.id = ANY($2::bigint[]))",
                                batch.After({project_id_}));
  }

 private:
  absl::Status EditRuns() {
    std::vector<std::string> old_ids;
    std::vector<Value> new_ids;
    for (int i = 0; i < runs_.size(); ++i) {
      old_ids.push_back(runs_[i].request_id());
      edit_(runs_[i], digests_[i]);
      new_ids.emplace_back(runs_[i].request_id());
    }
    ASSIGN_OR_RETURN(const Rows rows,
                     transaction_.Query(R"(
        SELECT request_id FROM runs
        WHERE project_id = $1 AND request_id = ANY($2::text[]))",
                                        {project_id_, new_ids}));
    const std::vector<std::string> texts = rows.Texts(0);
    const absl::flat_hash_set<std::string> taken(texts.begin(), texts.end());
    for (int i = 0; i < runs_.size(); ++i) {
      if (taken.contains(runs_[i].request_id()))
        runs_[i].set_request_id(old_ids[i]);
    }
    return absl::OkStatus();
  }

  Transaction& transaction_;
  const int64_t project_id_;
  const Edit edit_;
  const std::vector<int64_t> profiled_;
  model::Runs runs_;
  std::vector<std::string> digests_;
  size_t bytes_ = 0;
};

// Visits the message in `column` of each of the project's rows in `table` that
// has one. `address` finds the row as `ctid = $1::tid`, until it is changed.
template <typename Message>
absl::Status ForEachStored(
    Transaction& transaction, int64_t project_id, absl::string_view table,
    absl::string_view column,
    absl::FunctionRef<absl::Status(const std::string& address, Message&)> visit,
    absl::string_view condition = "true") {
  // A cursor does not see what is written after it was declared.
  RETURN_IF_ERROR(transaction.Execute(
      absl::StrCat("DECLARE stored CURSOR FOR SELECT ctid::text, ", column,
                   " FROM ", table, " WHERE project_id = $1 AND ", column,
                   " IS NOT NULL AND ", condition),
      {project_id}));
  while (true) {
    ASSIGN_OR_RETURN(const Rows rows,
                     transaction.Query("FETCH 200 FROM stored"));
    if (rows.empty()) return transaction.Execute("CLOSE stored");
    for (int row = 0; row < rows.size(); ++row) {
      Message message;
      RETURN_IF_ERROR(rows.at(row, 1).ParseInto(&message));
      RETURN_IF_ERROR(visit(rows.at(row, 0).Text(), message));
    }
  }
}

// Stores the messages that `edit` changes, and deletes the rows for which it
// returns false. `assignments` sets other columns to `values`, from $4 on.
template <typename Message>
absl::Status RewriteStored(
    Transaction& transaction, int64_t project_id, absl::string_view table,
    absl::string_view column, absl::FunctionRef<bool(Message&)> edit,
    absl::string_view assignments = "",
    std::vector<Value> (*values)(const Message&) = nullptr) {
  constexpr absl::string_view kRow =
      " WHERE project_id = $1 AND ctid = $2::tid";
  return ForEachStored<Message>(
      transaction, project_id, table, column,
      [&](const std::string& address, Message& message) {
        const Value before = message;
        if (!edit(message)) {
          return transaction.Execute(absl::StrCat("DELETE FROM ", table, kRow),
                                     {project_id, address});
        }
        std::vector<Value> parameters = {project_id, address, message};
        if (parameters.back() == before) return absl::OkStatus();
        if (values != nullptr) {
          for (Value& value : values(message))
            parameters.push_back(std::move(value));
        }
        return transaction.Execute(
            absl::StrCat("UPDATE ", table, " SET ", column, " = $3",
                         assignments, kRow),
            parameters);
      });
}

}  // namespace

absl::Status RewriteRuns(
    Transaction& transaction, const Project& project,
    std::vector<int64_t> run_ids, const query::IdSet& dropped,
    absl::FunctionRef<void(v1::Run&, std::string& content_digest)> edit) {
  ASSIGN_OR_RETURN(std::vector<int64_t> profiled,
                   ListProfiledRuns(transaction, project.id));
  RunRewriter rewriter(transaction, project.id, edit, std::move(profiled));
  RETURN_IF_ERROR(ScanRuns(
      transaction, project, {.run_ids = std::move(run_ids)},
      {.start = [&](const ScannedRun& run) { return rewriter.Start(run); },
       .measurement =
           [&](int64_t series_id, const v1::Series& series,
               v1::Measurement& measurement) {
             if (!dropped.contains(series_id))
               rewriter.Add(series, measurement);
             return absl::OkStatus();
           }}));
  return rewriter.Flush();
}

bool ResultEdits::EditIncident(v1::Incident& edited) const {
  auto& findings = *edited.mutable_findings();
  int kept = 0;
  for (int i = 0; i < findings.size(); ++i) {
    if (finding(findings[i])) findings.SwapElements(kept++, i);
  }
  edited.set_finding_count(edited.finding_count() - (findings.size() - kept));
  findings.DeleteSubrange(kept, findings.size() - kept);
  return incident(edited);
}

absl::Status RewriteResults(Transaction& transaction, int64_t project_id,
                            const ResultEdits& edits) {
  RETURN_IF_ERROR(RewriteStored<v1::Finding>(
      transaction, project_id, "findings", "body", edits.finding,
      ", environment = $4", [](const v1::Finding& finding) {
        return std::vector<Value>{finding.environment()};
      }));
  RETURN_IF_ERROR(RewriteStored<v1::Incident>(
      transaction, project_id, "incident_states", "body",
      [&](v1::Incident& incident) { return edits.EditIncident(incident); },
      ", commit_subject = $4, finding_count = $5, environments = $6::text[]",
      [](const v1::Incident& incident) {
        const std::vector<Value> environments(incident.environments().begin(),
                                              incident.environments().end());
        return std::vector<Value>{incident.commit_subject(),
                                  incident.finding_count(),
                                  Value(environments)};
      }));
  RETURN_IF_ERROR(RewriteStored<v1::Comparison>(transaction, project_id,
                                                "triage", "covered",
                                                [&](v1::Comparison& covered) {
                                                  edits.covered(covered);
                                                  return true;
                                                }));
  return transaction.Execute(R"(
      WITH told AS (
        DELETE FROM announcements a WHERE project_id = $1 AND NOT EXISTS (
          SELECT FROM incident_states WHERE project_id = $1 AND branch = a.branch))
      DELETE FROM analyzed_windows WHERE project_id = $1)",
                             {project_id});
}

absl::Status ForEachFinding(Transaction& transaction, int64_t project_id,
                            absl::FunctionRef<void(v1::Finding&)> visit) {
  return ForEachStored<v1::Finding>(
      transaction, project_id, "findings", "body",
      [&](const std::string& /*address*/, v1::Finding& finding) {
        visit(finding);
        return absl::OkStatus();
      },
      "NOT withdrawn");
}

absl::Status RewriteTasks(Transaction& transaction, int64_t project_id,
                          absl::FunctionRef<bool(QueuedTask&)> edit) {
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"(
      SELECT id, topic, subject, payload FROM outbox WHERE project_id = $1
      ORDER BY id FOR UPDATE)",
                                                      {project_id}));
  for (int row = 0; row < rows.size(); ++row) {
    const int64_t id = rows.at(row, 0).Integer();
    QueuedTask task{rows.at(row, 1).Text(), rows.at(row, 2).Text(),
                    rows.at(row, 3).Bytes()};
    if (!edit(task)) {
      RETURN_IF_ERROR(transaction.Execute(
          "DELETE FROM outbox WHERE project_id = $1 AND id = $2",
          {project_id, id}));
    } else if (task.payload != rows.at(row, 3).Bytes()) {
      RETURN_IF_ERROR(transaction.Execute(
          R"(
          UPDATE outbox SET subject = $3, payload = $4,
            generation = generation + 1, last_error = ''
          WHERE project_id = $1 AND id = $2)",
          {project_id, id, task.subject, Value::Bytes(task.payload)}));
    }
  }
  return absl::OkStatus();
}

absl::Status RenameEnvironmentOfTokens(Transaction& transaction,
                                       int64_t project_id,
                                       const std::string& from,
                                       const std::string& to) {
  // A row that someone else changes gets another address.
  RETURN_IF_ERROR(transaction.Execute(
      "SELECT FROM tokens WHERE project_id = $1 FOR UPDATE", {project_id}));
  return RewriteStored<v1::Token>(transaction, project_id, "tokens", "body",
                                  [&](v1::Token& token) {
                                    if (token.environment() == from)
                                      token.set_environment(to);
                                    return true;
                                  });
}

}  // namespace benchwatch::storage
