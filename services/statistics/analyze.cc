#include "services/statistics/analyze.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/model/reason.h"
#include "core/model/series.h"
#include "core/query/renamed_series.h"
#include "services/runtime/log.h"
#include "services/runtime/rpc.h"
#include "services/runtime/topics.h"
#include "services/statistics/branch_analysis.h"
#include "services/statistics/record.h"
#include "services/statistics/reviews.h"
#include "storage/findings/tracked_branches.h"
#include "storage/projects/policies.h"
#include "storage/queues/outbox.h"
#include "storage/queues/unanalyzed_runs.h"
#include "storage/runs/postgres_store.h"
#include "storage/runs/runs.h"
#include "storage/runs/series.h"

namespace benchwatch::statistics {
namespace {

// For the views, which join on the names that the default branch gives series.
absl::Status RecordRenames(storage::Transaction& transaction,
                           int64_t project_id, const query::Index& index) {
  std::vector<storage::StoredSeries> renamed;
  for (const auto& [id, key] : query::ListRenamedSeries(index)) {
    model::ParseSeriesKey(
        key, &renamed.emplace_back(storage::StoredSeries{id}).series);
  }
  return storage::ReplaceRenamedSeries(transaction, project_id, renamed);
}

// Returns how many windows had to be examined.
absl::StatusOr<int> AnalyzeBranches(storage::Transaction& transaction,
                                    const storage::Project& project,
                                    query::RunStore& store,
                                    IsCancelled is_cancelled) {
  // After the index, which may hold runs that have only just arrived.
  ASSIGN_OR_RETURN(const storage::UnanalyzedRuns waiting,
                   storage::ListUnanalyzedRuns(transaction, project.id));
  const AnalysisInput input{project, store, waiting.only_imports, is_cancelled};
  // The default branch comes first, and so numbers the shared incidents.
  const std::vector<std::string> tracked = store.index().TrackedBranches();
  int windows = 0;
  // A merge of incidents is one on every branch, changed or not.
  for (bool again = false, due = true; due; again = true) {
    due = false;
    for (const std::string& branch : tracked) {
      ASSIGN_OR_RETURN(const BranchOutcome outcome,
                       AnalyzeBranch(transaction, input, branch, again));
      windows += outcome.examined_windows;
      due |= outcome.merged_elsewhere;
    }
  }
  // Only now, so that a renamed branch has taken over their incidents' ids.
  RETURN_IF_ERROR(RetireUntrackedBranches(transaction, project.id, tracked));
  // Late, as it locks the project's row.
  RETURN_IF_ERROR(
      storage::SaveDefaultBranch(transaction, project.id, tracked.front()));
  return windows;
}

// The points that an analysis is due to: those of the runs that wait, or with
// `all` those of the whole history.
int64_t CountDuePoints(const query::Index& index,
                       const storage::UnanalyzedRuns& waiting, bool all) {
  const absl::flat_hash_set<int64_t> ids(waiting.run_ids.begin(),
                                         waiting.run_ids.end());
  int64_t points = 0;
  for (const query::RunEntry& entry : index.runs()) {
    if (entry.enters_history && (all || ids.contains(entry.run->id()))) {
      points += entry.series->size();
    }
  }
  return points;
}

absl::Status RefuseIfParked(storage::Transaction& transaction,
                            int64_t project_id) {
  ASSIGN_OR_RETURN(const std::vector<storage::TaskState> tasks,
                   storage::ListTasks(transaction, project_id,
                                      runtime::kAnalyzeTopic, 0, 1));
  if (tasks.empty() || !tasks.front().parked) return absl::OkStatus();
  return model::WithReason(
      absl::FailedPreconditionError(
          absl::StrCat("the run is stored, but its analysis keeps failing (",
                       tasks.front().last_error, "); see `benchwatch tasks`")),
      "ANALYSIS_PARKED");
}

}  // namespace

absl::Status AnalyzeRuns(storage::Database& database, AnalysisWorkers& workers,
                         const v1::AnalyzeRunsRequest& request,
                         IsCancelled is_cancelled,
                         v1::AnalyzeRunsResponse* response) {
  const absl::Time start = absl::Now();
  storage::FairPool::Share small_worker(workers.small, request.project());
  storage::FairPool::Share large_worker(workers.large, request.project());
  // Set if the transaction was given up for lack of this worker.
  storage::FairPool::Share* lacking = nullptr;
  const auto take = [&lacking](storage::FairPool::Share& worker) {
    absl::Status status = worker.TryResize(1);
    if (!status.ok()) lacking = &worker;
    return status;
  };
  storage::UnanalyzedRuns waiting;
  const auto analyze = [&](storage::Transaction& transaction,
                           const storage::Project& unlocked) -> absl::Status {
    RETURN_IF_ERROR(transaction.Hold(storage::Lock::kAnalysis, unlocked.id));
    // Each starts as a small one, as its size shows only in the index.
    if (large_worker.size() == 0) RETURN_IF_ERROR(take(small_worker));
    // First, so that all that is read later is at least as new as these runs.
    ASSIGN_OR_RETURN(waiting,
                     storage::ListUnanalyzedRuns(transaction, unlocked.id));
    ASSIGN_OR_RETURN(const storage::Project project,
                     storage::FindProject(transaction, unlocked.name));
    ASSIGN_OR_RETURN(auto store,
                     storage::PostgresStore::Open(transaction, project));
    ASSIGN_OR_RETURN(const bool same_settings,
                     storage::AreBranchesAnalyzed(transaction, project.id,
                                                  project.settings_version));
    if (CountDuePoints(store.index(), waiting, !same_settings) >
        workers.most_small_points) {
      small_worker.Release();
      RETURN_IF_ERROR(take(large_worker));
    }
    // Runs of pull requests change no branch, and cost nothing more.
    const bool changed = waiting.any_history || !same_settings;
    if (changed || !store.index().policy().renames().empty()) {
      RETURN_IF_ERROR(RecordRenames(transaction, project.id, store.index()));
    }
    if (changed) {
      ASSIGN_OR_RETURN(const int windows, AnalyzeBranches(transaction, project,
                                                          store, is_cancelled));
      response->set_window_count(windows);
    }
    RETURN_IF_ERROR(
        QueueReviews(transaction, project, store.index(), waiting.run_ids));
    return storage::MarkAnalyzed(transaction, project.id, waiting.run_ids);
  };
  absl::Status status;
  do {
    if (lacking != nullptr) {
      RETURN_IF_ERROR(std::exchange(lacking, nullptr)->Resize(1));
    }
    status = runtime::WriteProject(database, request.project(), analyze);
  } while (lacking != nullptr);
  RETURN_IF_ERROR(status);
  runtime::Log(
      runtime::Severity::kInfo, "runs analysed",
      {{"project", request.project()},
       {"runs", std::ssize(waiting.run_ids)},
       {"windows", response->window_count()},
       {"milliseconds", absl::ToInt64Milliseconds(absl::Now() - start)}});
  return absl::OkStatus();
}

absl::Status WaitForAnalysis(storage::Database& database,
                             const v1::WaitForAnalysisRequest& request,
                             IsCancelled is_cancelled) {
  bool done = false;
  const auto check = [&](storage::Transaction& transaction,
                         const storage::Project& project) -> absl::Status {
    if (request.run_id() == 0) {
      ASSIGN_OR_RETURN(const std::vector<storage::TaskState> tasks,
                       storage::ListTasks(transaction, project.id,
                                          runtime::kAnalyzeTopic, 0, 1));
      done = tasks.empty();
      return RefuseIfParked(transaction, project.id);
    }
    ASSIGN_OR_RETURN(
        done, storage::IsAnalyzed(transaction, project.id, request.run_id()));
    if (done) return absl::OkStatus();
    RETURN_IF_ERROR(
        storage::FindRun(transaction, project.id, request.run_id()).status());
    return RefuseIfParked(transaction, project.id);
  };
  // Another replica may do the work, so the database is all there is to ask.
  for (const absl::Time start = absl::Now(); !is_cancelled();) {
    RETURN_IF_ERROR(runtime::ReadProject(database, request.project(), check));
    if (done) return absl::OkStatus();
    absl::SleepFor(std::clamp((absl::Now() - start) / 10, absl::Milliseconds(4),
                              absl::Milliseconds(250)));
  }
  return absl::UnavailableError(
      "stopped waiting for the analysis, which goes on; see `benchwatch "
      "tasks`");
}

}  // namespace benchwatch::statistics
