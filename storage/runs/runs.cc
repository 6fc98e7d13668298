#include "storage/runs/runs.h"

#include <future>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "core/model/normal_names.h"
#include "core/model/normalize.h"
#include "core/model/reason.h"
#include "core/model/request_id.h"
#include "core/model/series.h"
#include "core/model/text.h"
#include "core/model/times.h"
#include "core/query/index.h"
#include "storage/queues/unanalyzed_runs.h"
#include "storage/runs/points.h"
#include "storage/runs/profiles.h"
#include "storage/runs/run_scan.h"

namespace benchwatch::storage {
namespace {

// The column `body`, which lacks what has a column or a table of its own.
v1::Run BodyOf(v1::Run& header) {
  auto ancestry = std::move(*header.mutable_ancestry());
  auto profiles = std::move(*header.mutable_profiles());
  v1::Run body = header;
  *header.mutable_profiles() = std::move(profiles);
  *header.mutable_ancestry() = std::move(ancestry);
  body.clear_id();
  return body;
}

// Returns the request id, id and empty digest of each run that was new.
absl::StatusOr<Rows> InsertHeaders(Transaction& transaction, int64_t project_id,
                                   absl::Span<NewRun> runs,
                                   absl::Span<const Arrival> arrivals) {
  Batch batch;
  for (size_t i = 0; i < runs.size(); ++i) {
    v1::Run& run = runs[i].header();
    batch.Add({run.request_id(), run.environment(), run.commit(), run.branch(),
               run.has_pull_request() ? run.pull_request().number() : Value(),
               run.job(), run.imported(), model::EntersHistory(run),
               model::FromProto(run.start_time()), BodyOf(run),
               arrivals.empty() ? Value() : arrivals[i].receive_time});
  }
  return transaction.Query(R"(
      INSERT INTO runs (project_id, content_digest, request_id, environment,
        revision, branch, pull_request, job, imported, enters_history,
        start_time, body, receive_time)
      SELECT $1, '', request_id, environment, revision, branch, pull_request, job,
        imported, enters_history, start_time, body, coalesce(receive_time, now())
      FROM unnest($2::text[], $3::text[], $4::text[], $5::text[], $6::integer[],
        $7::text[], $8::boolean[], $9::boolean[], $10::timestamptz[], $11::bytea[],
        $12::timestamptz[])
        AS new (request_id, environment, revision, branch, pull_request, job,
          imported, enters_history, start_time, body, receive_time)
      ON CONFLICT DO NOTHING
      RETURNING request_id, id, content_digest)",
                           batch.After({project_id}));
}

// The same columns for all of the runs.
absl::StatusOr<Rows> FindHeaders(Transaction& transaction, int64_t project_id,
                                 absl::Span<const NewRun> runs) {
  std::vector<Value> request_ids;
  for (const NewRun& run : runs)
    request_ids.emplace_back(run.header().request_id());
  return transaction.Query(R"(
      SELECT request_id, id, content_digest FROM runs
      WHERE project_id = $1 AND request_id = ANY($2::text[]))",
                           {project_id, request_ids});
}

// By run id. Empty for a run that has only just been inserted.
using RunDigests = absl::flat_hash_map<int64_t, std::string>;

RunDigests FillInRunIds(const Rows& rows, absl::Span<NewRun> runs) {
  absl::flat_hash_map<std::string, int64_t> ids;
  RunDigests digests;
  for (int row = 0; row < rows.size(); ++row) {
    const int64_t id = rows.at(row, 1).Integer();
    ids[rows.at(row, 0).Text()] = id;
    digests[id] = rows.at(row, 2).Text();
  }
  for (NewRun& run : runs)
    run.header().set_id(ids.at(run.header().request_id()));
  return digests;
}

// The digest that a stored run would get if it were sent now. Release 0.1.0
// stored and digested names in any normal form.
absl::StatusOr<std::string> DigestInNormalForm(Transaction& transaction,
                                               const Project& project,
                                               int64_t run_id) {
  v1::Run run;
  const auto start = [&run](const ScannedRun& scanned) {
    run = scanned.run;
    return absl::OkStatus();
  };
  const auto add = [&run](int64_t, const v1::Series& series,
                          v1::Measurement& measurement) {
    model::CopySeriesIdentity(series, &measurement);
    *run.add_measurements() = std::move(measurement);
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(ScanRuns(transaction, project,
                           {.run_ids = std::vector{run_id}}, {start, add}));
  model::NormalizeNames(&run);
  model::NormalizeRun(&run);
  return model::ContentDigest(run);
}

// Gives the new runs their digests in `stored`, and checks those of the others.
absl::Status SettleDigests(Transaction& transaction, const Project& project,
                           absl::Span<const NewRun> runs,
                           const std::vector<std::string>& digests,
                           RunDigests& stored) {
  absl::flat_hash_set<int64_t> new_ids;
  for (size_t i = 0; i < runs.size(); ++i) {
    const int64_t id = runs[i].header().id();
    std::string& known = stored[id];
    if (known.empty()) {
      known = digests[i];
      new_ids.insert(id);
    }
    if (known == digests[i]) continue;
    if (!new_ids.contains(id)) {
      ASSIGN_OR_RETURN(const std::string composed,
                       DigestInNormalForm(transaction, project, id));
      if (composed == digests[i]) continue;
    }
    return model::WithReason(
        absl::AlreadyExistsError(absl::StrCat(
            "the request id ", model::Quote(runs[i].header().request_id()),
            " belongs to a run with other content; leave it out or change it")),
        "REQUEST_ID_REUSED");
  }
  return absl::OkStatus();
}

// Fills in the rest of the new runs' rows. Their positions follow the order of
// commits, as the lock that StoreClaims takes is held until then.
absl::Status CompleteHeaders(Transaction& transaction, int64_t project_id,
                             absl::Span<const v1::Run* const> runs,
                             absl::Span<const query::IdSet> series,
                             const RunDigests& digests,
                             const DisputeSink& warn) {
  ASSIGN_OR_RETURN(const std::vector<query::IdSet> claims,
                   StoreClaims(transaction, project_id, runs, warn));
  Batch batch;
  for (size_t i = 0; i < runs.size(); ++i) {
    const absl::Time made = query::CommitTimeOf(*runs[i], runs[i]->commit());
    batch.Add({runs[i]->id(), digests.at(runs[i]->id()), series[i].bounds(),
               claims[i].bounds(),
               made == absl::InfiniteFuture() ? Value() : made});
  }
  // With LIMIT 1 for array_agg, the planner would read all claims in id order.
  return transaction.Execute(R"(
      UPDATE runs SET content_digest = new.digest,
        series_ranges = new.series::bigint[], claim_ranges = new.claims::bigint[],
        position = new.place + coalesce((
          SELECT position FROM runs WHERE project_id = $1 AND position IS NOT NULL
          ORDER BY position DESC LIMIT 1), 0),
        commit_time = coalesce(new.time, (
          SELECT (array_agg(commit_time ORDER BY id))[1] FROM commit_claims
          WHERE project_id = $1 AND revision = runs.revision
            AND commit_time IS NOT NULL))
      FROM unnest($2::bigint[], $3::text[], $4::text[], $5::text[], $6::timestamptz[])
        WITH ORDINALITY AS new (id, digest, series, claims, time, place)
      WHERE project_id = $1 AND runs.id = new.id AND runs.id = ANY($2::bigint[]))",
                             batch.After({project_id}));
}

}  // namespace

absl::StatusOr<std::vector<bool>> StoreNewRuns(
    Transaction& transaction, const Project& project, absl::Span<NewRun> runs,
    const DisputeSink& warn, absl::Span<const Arrival> arrivals) {
  ASSIGN_OR_RETURN(Rows headers,
                   InsertHeaders(transaction, project.id, runs, arrivals));
  absl::flat_hash_set<int64_t> new_ids;
  for (int row = 0; row < headers.size(); ++row) {
    new_ids.insert(headers.at(row, 1).Integer());
  }
  if (new_ids.size() < runs.size()) {
    ASSIGN_OR_RETURN(headers, FindHeaders(transaction, project.id, runs));
  }
  RunDigests stored = FillInRunIds(headers, runs);
  // Meanwhile PostgreSQL takes in the points. Nothing changes the runs any
  // more.
  auto digests = std::async(std::launch::async, [runs, arrivals] {
    std::vector<std::string> all;
    for (size_t i = 0; i < runs.size(); ++i) {
      const bool given =
          !arrivals.empty() && !arrivals[i].content_digest.empty();
      all.push_back(given ? arrivals[i].content_digest
                          : runs[i].ContentDigest());
    }
    return all;
  });

  std::vector<bool> is_new;
  std::vector<const NewRun*> new_runs;
  std::vector<const v1::Run*> new_headers;
  std::vector<int64_t> ids;
  for (const NewRun& run : runs) {
    is_new.push_back(new_ids.erase(run.header().id()) > 0);
    if (!is_new.back()) continue;
    new_runs.push_back(&run);
    new_headers.push_back(&run.header());
    ids.push_back(run.header().id());
  }
  std::vector<query::IdSet> series;
  if (!new_runs.empty()) {
    ASSIGN_OR_RETURN(series, InsertPoints(transaction, project.id, new_runs));
  }
  RETURN_IF_ERROR(
      SettleDigests(transaction, project, runs, digests.get(), stored));
  for (const NewRun& run : runs) {
    RETURN_IF_ERROR(StoreProfiles(transaction, project.id, run.header()));
  }
  if (new_runs.empty()) return is_new;
  // An archive's pull requests must not be commented on again.
  if (arrivals.empty()) {
    RETURN_IF_ERROR(MarkUnanalyzed(transaction, project.id, ids));
  }
  RETURN_IF_ERROR(CompleteHeaders(transaction, project.id, new_headers, series,
                                  stored, warn));
  return is_new;
}

absl::StatusOr<std::vector<bool>> StoreRuns(
    Transaction& transaction, const Project& project, model::Runs* runs,
    const DisputeSink& warn, absl::Span<const Arrival> arrivals) {
  std::vector<NewRun> encoded = EncodeRuns(*runs);
  auto is_new = StoreNewRuns(transaction, project, absl::MakeSpan(encoded),
                             warn, arrivals);
  for (int i = 0; i < runs->size(); ++i)
    (*runs)[i].set_id(encoded[i].header().id());
  return is_new;
}

absl::StatusOr<model::Runs> ListRuns(Transaction& transaction,
                                     int64_t project_id,
                                     const RunFilter& filter) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      transaction.Query(
          R"(
      SELECT id, body FROM runs
      WHERE project_id = $1 AND ($2::bigint[] IS NULL OR id = ANY($2))
        AND ($3::bigint IS NULL OR id < $3)
        AND ($4::text IS NULL OR revision = $4)
        AND ($5::integer IS NULL OR pull_request = $5)
        AND ($6::text IS NULL OR environment = $6)
      ORDER BY id DESC LIMIT $7)",
          {project_id, filter.ids, filter.below_id, filter.revision,
           filter.pull_request, filter.environment, filter.limit}));
  model::Runs runs;
  for (int row = 0; row < rows.size(); ++row) {
    v1::Run& run = *runs.Add();
    RETURN_IF_ERROR(rows.at(row, 1).ParseInto(&run));
    run.set_id(rows.at(row, 0).Integer());
  }
  return runs;
}

absl::StatusOr<v1::Run> FindRun(Transaction& transaction, int64_t project_id,
                                int64_t run_id) {
  ASSIGN_OR_RETURN(model::Runs runs, ListRuns(transaction, project_id,
                                              {.ids = std::vector{run_id}}));
  if (runs.empty()) return query::NoSuchRun(run_id);
  return std::move(runs[0]);
}

}  // namespace benchwatch::storage
