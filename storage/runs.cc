#include "storage/runs.h"

#include <future>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/model/reason.h"
#include "core/model/request_id.h"
#include "core/model/text.h"
#include "core/model/times.h"
#include "storage/commits.h"
#include "storage/points.h"
#include "storage/unanalyzed_runs.h"

namespace benchwatch::storage {
namespace {

// Copies all but the parts that have tables of their own, and never those.
v1::Run HeaderOf(v1::Run& run) {
  // On the run's own arena, or a swap would copy.
  google::protobuf::RepeatedPtrField<v1::Measurement> measurements(
      run.GetArena());
  google::protobuf::RepeatedPtrField<v1::Commit> ancestry(run.GetArena());
  const auto swap_parts = [&] {
    measurements.Swap(run.mutable_measurements());
    ancestry.Swap(run.mutable_ancestry());
  };
  swap_parts();
  v1::Run header = run;
  swap_parts();
  header.clear_id();
  return header;
}

// Returns the ids of the runs that were new. They have no digests yet.
absl::StatusOr<absl::flat_hash_set<int64_t>> InsertHeaders(
    Transaction& transaction, int64_t project_id, model::Runs& runs) {
  Batch batch;
  for (v1::Run& run : runs) {
    batch.Add({run.request_id(), run.environment(), run.commit(), run.branch(),
               run.has_pull_request() ? run.pull_request().number() : Value(),
               run.job(), run.imported(), model::EntersHistory(run),
               model::FromProto(run.start_time()), HeaderOf(run)});
  }
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query(R"(
      INSERT INTO runs (project_id, content_digest, request_id, environment,
        revision, branch, pull_request, job, imported, enters_history,
        start_time, body)
      SELECT $1, '', * FROM unnest($2::text[], $3::text[], $4::text[],
        $5::text[], $6::integer[], $7::text[], $8::boolean[], $9::boolean[],
        $10::timestamptz[], $11::bytea[])
      ON CONFLICT DO NOTHING
      RETURNING id)",
                                     batch.After({project_id})));
  absl::flat_hash_set<int64_t> ids;
  for (int row = 0; row < rows.size(); ++row) {
    ids.insert(rows.at(row, 0).Integer());
  }
  return ids;
}

// By run id. Empty for a run that has only just been inserted.
using RunDigests = absl::flat_hash_map<int64_t, std::string>;

absl::StatusOr<RunDigests> FillInRunIds(Transaction& transaction,
                                        int64_t project_id, model::Runs& runs) {
  std::vector<Value> request_ids;
  for (const v1::Run& run : runs) request_ids.emplace_back(run.request_id());
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query(R"(
      SELECT request_id, id, content_digest FROM runs
      WHERE project_id = $1 AND request_id = ANY($2::text[]))",
                                     {project_id, request_ids}));
  absl::flat_hash_map<std::string, int64_t> ids;
  RunDigests digests;
  for (int row = 0; row < rows.size(); ++row) {
    const int64_t id = rows.at(row, 1).Integer();
    ids[rows.at(row, 0).Text()] = id;
    digests[id] = rows.at(row, 2).Text();
  }
  for (v1::Run& run : runs) run.set_id(ids.at(run.request_id()));
  return digests;
}

// Stores the digests of the new runs, and checks those of the others.
absl::Status SettleDigests(Transaction& transaction, int64_t project_id,
                           const model::Runs& runs,
                           const std::vector<std::string>& digests,
                           RunDigests stored) {
  Batch batch;
  for (int i = 0; i < runs.size(); ++i) {
    std::string& known = stored[runs[i].id()];
    if (known.empty()) {
      known = digests[i];
      batch.Add({runs[i].id(), known});
    } else if (known != digests[i]) {
      return model::WithReason(
          absl::AlreadyExistsError(absl::StrCat(
              "the request id ", model::Quote(runs[i].request_id()),
              " belongs to a run with other content; leave it out or change "
              "it")),
          "REQUEST_ID_REUSED");
    }
  }
  if (batch.empty()) return absl::OkStatus();
  return transaction.Execute(R"(
      UPDATE runs SET content_digest = ($3::text[])[array_position($2::bigint[], id)]
      WHERE project_id = $1 AND id = ANY($2::bigint[]))",
                             batch.After({project_id}));
}

absl::StatusOr<Rows> SelectRuns(Transaction& transaction, int64_t project_id,
                                const RunFilter& filter,
                                absl::string_view columns) {
  return transaction.QueryBinary(
      absl::StrCat("SELECT ", columns, R"( FROM runs
      WHERE project_id = $1 AND ($2::bigint[] IS NULL OR id = ANY($2))
        AND ($3::bigint IS NULL OR id < $3)
        AND ($4::text[] IS NULL OR revision = ANY($4))
        AND ($5::integer IS NULL OR pull_request = $5)
        AND ($6::boolean IS NULL OR enters_history = $6)
        AND ($8::text IS NULL OR environment = $8)
      ORDER BY id DESC LIMIT $7)"),
      {project_id, filter.ids, filter.below_id, filter.revisions,
       filter.pull_request, filter.enters_history, filter.limit,
       filter.environment});
}

}  // namespace

absl::StatusOr<std::vector<bool>> StoreRuns(Transaction& transaction,
                                            const Project& project,
                                            model::Runs* runs,
                                            const Uploader& uploader) {
  ASSIGN_OR_RETURN(absl::flat_hash_set<int64_t> new_ids,
                   InsertHeaders(transaction, project.id, *runs));
  ASSIGN_OR_RETURN(RunDigests stored,
                   FillInRunIds(transaction, project.id, *runs));
  // Meanwhile PostgreSQL takes in the points. Nothing changes the runs any
  // more.
  auto digests = std::async(std::launch::async, [runs] {
    std::vector<std::string> all;
    for (const v1::Run& run : *runs) all.push_back(model::ContentDigest(run));
    return all;
  });

  std::vector<bool> is_new;
  std::vector<const v1::Run*> new_runs;
  for (const v1::Run& run : *runs) {
    is_new.push_back(new_ids.erase(run.id()) > 0);
    if (is_new.back()) new_runs.push_back(&run);
  }
  if (!new_runs.empty()) {
    RETURN_IF_ERROR(InsertPoints(transaction, project.id, new_runs));
  }
  RETURN_IF_ERROR(SettleDigests(transaction, project.id, *runs, digests.get(),
                                std::move(stored)));
  if (new_runs.empty()) return is_new;
  ASSIGN_OR_RETURN(bool revises, MergeAncestries(transaction, project.id,
                                                 new_runs, uploader));
  std::vector<int64_t> ids;
  for (const v1::Run* run : new_runs) {
    ASSIGN_OR_RETURN(
        const bool learned,
        LearnDefaultBranch(transaction, project, *run, uploader.may_overrule));
    revises |= learned;
    ids.push_back(run->id());
  }
  RETURN_IF_ERROR(MarkUnanalyzed(transaction, project.id, ids, revises));
  return is_new;
}

absl::StatusOr<model::Runs> ListRuns(Transaction& transaction,
                                     int64_t project_id,
                                     const RunFilter& filter) {
  ASSIGN_OR_RETURN(const Rows rows,
                   SelectRuns(transaction, project_id, filter, "id, body"));
  model::Runs runs;
  for (int row = 0; row < rows.size(); ++row) {
    v1::Run& run = *runs.Add();
    RETURN_IF_ERROR(rows.at(row, 1).ParseInto(&run));
    run.set_id(rows.at(row, 0).Integer());
  }
  return runs;
}

absl::StatusOr<model::Runs> ListRunOutlines(Transaction& transaction,
                                            int64_t project_id,
                                            const RunFilter& filter) {
  ASSIGN_OR_RETURN(const Rows rows,
                   SelectRuns(transaction, project_id, filter,
                              "id, request_id, environment, revision, branch,"
                              " job, imported, start_time"));
  model::Runs runs;
  runs.Reserve(rows.size());
  for (int row = 0; row < rows.size(); ++row) {
    v1::Run& run = *runs.Add();
    run.set_id(rows.at(row, 0).Integer());
    run.set_request_id(rows.at(row, 1).Text());
    run.set_environment(rows.at(row, 2).Text());
    run.set_commit(rows.at(row, 3).Text());
    run.set_branch(rows.at(row, 4).Text());
    run.set_job(rows.at(row, 5).Text());
    run.set_imported(rows.at(row, 6).Boolean());
    *run.mutable_start_time() = model::ToProto(rows.at(row, 7).Time());
  }
  return runs;
}

absl::StatusOr<v1::Run> FindRun(Transaction& transaction, int64_t project_id,
                                int64_t run_id) {
  ASSIGN_OR_RETURN(model::Runs runs, ListRuns(transaction, project_id,
                                              {.ids = std::vector{run_id}}));
  if (runs.empty()) {
    return model::WithReason(
        absl::NotFoundError(absl::StrCat("the project has no run ", run_id)),
        "RUN_NOT_FOUND");
  }
  return std::move(runs[0]);
}

absl::Status RequireBranch(Transaction& transaction, const Project& project,
                           const std::string& branch) {
  ASSIGN_OR_RETURN(
      const Rows any,
      transaction.Query(R"(
      SELECT FROM runs WHERE project_id = $1 AND enters_history
        AND (branch = $3 OR (branch = '' AND $2 = $3)) LIMIT 1)",
                        {project.id, project.default_branch, branch}));
  if (!any.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Rows rows,
                   transaction.Query(R"(
          SELECT name FROM (
            SELECT coalesce(nullif(branch, ''), $2) AS name FROM runs
            WHERE project_id = $1 AND enters_history) AS labels
          GROUP BY name ORDER BY count(*) DESC LIMIT 5)",
                                     {project.id, project.default_branch}));
  std::vector<std::string> others;
  others.reserve(rows.size());
  for (int row = 0; row < rows.size(); ++row) {
    others.push_back(model::Quote(rows.at(row, 0).Text()));
  }
  return model::WithReason(
      absl::NotFoundError(absl::StrCat(
          "the branch ", model::Quote(branch), " has no runs; ",
          others.empty()
              ? "so far there are only runs of pull requests or of dirty trees"
              : "there are runs on " + absl::StrJoin(others, ", "))),
      "BRANCH_NOT_FOUND");
}

}  // namespace benchwatch::storage
