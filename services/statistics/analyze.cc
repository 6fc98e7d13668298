#include "services/statistics/analyze.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/analysis/findings.h"
#include "core/model/digest.h"
#include "core/model/reason.h"
#include "core/model/series.h"
#include "core/policy/rules.h"
#include "services/runtime/log.h"
#include "services/runtime/rpc.h"
#include "services/runtime/topics.h"
#include "services/statistics/record.h"
#include "services/statistics/reviews.h"
#include "storage/analyses.h"
#include "storage/outbox.h"
#include "storage/policies.h"
#include "storage/runs.h"
#include "storage/series.h"

namespace benchwatch::statistics {
namespace {

// A window, with all that its result depends on.
struct PlannedWindow {
  analysis::Window window;
  model::Timeline timeline;
  std::string fingerprint;
};

// One branch's analysis, within one transaction.
class BranchAnalysis {
 public:
  BranchAnalysis(storage::Transaction& transaction,
                 const storage::Project& project, const storage::Ledger& ledger,
                 const v1::Policy& rules, const std::string& branch)
      : transaction_(transaction),
        project_(project),
        branch_{project.id, branch},
        line_(ledger.graph.BranchLine(branch)),
        timelines_(model::MakeTimelines(line_, ledger.runs)),
        options_{.policy = policy::PinBaselines(rules, line_)} {}

  struct Outcome {
    int examined_windows = 0;
    // As RecordFindings returns it.
    bool merged_elsewhere = false;
  };

  // Does nothing unless the branch has changed, or `again` is set.
  absl::StatusOr<Outcome> Run(bool again, bool only_imports,
                              IsCancelled is_cancelled) {
    const std::vector<PlannedWindow> plan = Plan();
    ASSIGN_OR_RETURN(
        const bool changed,
        storage::UpdateFingerprint(transaction_, branch_, Fingerprint(plan)));
    Outcome outcome;
    if (!changed && !again) return outcome;

    std::vector<storage::Value> fingerprints;
    fingerprints.reserve(plan.size());
    for (const PlannedWindow& planned : plan) {
      fingerprints.emplace_back(planned.fingerprint);
    }
    ASSIGN_OR_RETURN(auto results,
                     storage::KeepWindows(transaction_, branch_, fingerprints));
    std::vector<v1::Finding> changes;
    for (const PlannedWindow& planned : plan) {
      const auto [result, lacking] = results.try_emplace(planned.fingerprint);
      if (lacking) {
        ASSIGN_OR_RETURN(result->second, Examine(planned, is_cancelled));
        ++outcome.examined_windows;
      }
      std::ranges::move(*result->second.mutable_changes(),
                        std::back_inserter(changes));
    }
    ASSIGN_OR_RETURN(outcome.merged_elsewhere,
                     Conclude(std::move(changes), only_imports));
    return outcome;
  }

 private:
  // Runs never change, so their ids stand for their points.
  std::vector<PlannedWindow> Plan() const {
    std::vector<PlannedWindow> plan;
    for (const model::Timeline& timeline : timelines_) {
      for (const analysis::Window& window :
           analysis::PlanWindows(static_cast<int>(timeline.commits.size()))) {
        model::Timeline slice =
            model::Slice(timeline, window.begin, window.end);
        model::Digest digest;
        digest.AddText(analysis::DetectorName(options_))
            .AddInteger(project_.settings_version)
            .AddInteger(window.begin)
            .AddInteger(window.core_begin)
            .AddInteger(window.core_end);
        for (const v1::Rule& rule : options_.policy.rules())
          digest.AddText(rule.baseline_from());
        for (const model::TimelineRun& entry : slice.runs) {
          digest.AddInteger(entry.run->id());
        }
        plan.push_back({window, std::move(slice), digest.Finish()});
      }
    }
    return plan;
  }

  // Unmeasured commits count too: they are part of incidents' ranges.
  std::string Fingerprint(const std::vector<PlannedWindow>& plan) const {
    model::Digest digest;
    for (const PlannedWindow& planned : plan)
      digest.AddText(planned.fingerprint);
    for (const v1::Commit& commit : line_.commits()) {
      digest.AddText(commit.revision())
          .AddInteger(commit.time().seconds())
          .AddText(commit.subject());
    }
    return digest.Finish();
  }

  absl::StatusOr<v1::Detection> Examine(const PlannedWindow& planned,
                                        IsCancelled is_cancelled) {
    ASSIGN_OR_RETURN(
        v1::Detection result,
        ExamineWindow(transaction_, {project_.id, line_, options_},
                      planned.timeline, planned.window, is_cancelled));
    RETURN_IF_ERROR(storage::InsertWindow(transaction_, branch_,
                                          planned.fingerprint, result));
    return result;
  }

  absl::StatusOr<bool> Conclude(std::vector<v1::Finding> changes,
                                bool only_imports) {
    absl::flat_hash_set<std::pair<std::string, std::string>> known_series;
    // Only another environment's series are ever asked for.
    if (timelines_.size() > 1) {
      ASSIGN_OR_RETURN(auto all_series,
                       storage::ListSeries(transaction_, project_.id, {}));
      for (auto& [id, series] : all_series) {
        policy::ApplyRenames(options_.policy, &series);
        if (policy::SettingsFor(options_.policy, series).ignored()) continue;
        known_series.emplace(series.environment(), model::SeriesKey(series));
      }
    }
    std::vector<v1::Finding> findings = analysis::SettleFindings(
        std::move(changes), line_, timelines_, options_);
    std::vector<analysis::IncidentGroup> groups = analysis::GroupIncidents(
        findings, line_, timelines_,
        [&](absl::string_view environment, const v1::Finding& finding) {
          return known_series.contains(
              {std::string(environment), model::SeriesKey(finding)});
        });
    return RecordFindings(transaction_, project_, branch_, line_,
                          std::move(findings), std::move(groups), only_imports);
  }

  storage::Transaction& transaction_;
  const storage::Project& project_;
  const storage::Branch branch_;
  const model::Line line_;
  const std::vector<model::Timeline> timelines_;
  const analysis::DetectorOptions options_;
};

// The default branch first, so that it is the one to number shared incidents.
std::vector<std::string> TrackedBranches(const storage::Project& project,
                                         const v1::Policy& rules,
                                         const model::Runs& runs) {
  std::set<absl::string_view> labels;
  for (const v1::Run& run : runs) labels.insert(run.branch());
  std::vector<std::string> tracked = {project.default_branch};
  for (const absl::string_view label : labels) {
    if (!label.empty() && label != project.default_branch &&
        policy::TracksBranch(rules, label))
      tracked.emplace_back(label);
  }
  return tracked;
}

absl::Status RecordRenames(storage::Transaction& transaction,
                           int64_t project_id, const v1::Policy& rules) {
  std::vector<storage::StoredSeries> renamed;
  if (!rules.renames().empty()) {
    ASSIGN_OR_RETURN(auto all,
                     storage::ListSeries(transaction, project_id, {}));
    for (storage::StoredSeries& stored : all) {
      if (policy::ApplyRenames(rules, &stored.series))
        renamed.push_back(std::move(stored));
    }
  }
  return storage::ReplaceRenamedSeries(transaction, project_id, renamed);
}

// Returns how many windows had to be examined.
absl::StatusOr<int> AnalyzeBranches(storage::Transaction& transaction,
                                    const storage::Project& project,
                                    const storage::Ledger& ledger,
                                    bool only_imports,
                                    IsCancelled is_cancelled) {
  ASSIGN_OR_RETURN(const v1::Policy rules,
                   storage::LoadPolicy(transaction, project.id));
  RETURN_IF_ERROR(RecordRenames(transaction, project.id, rules));
  const std::vector<std::string> tracked =
      TrackedBranches(project, rules, ledger.runs);
  RETURN_IF_ERROR(RetireUntrackedBranches(transaction, project.id, tracked));
  int windows = 0;
  // A merge of incidents is one on every branch, changed or not.
  for (bool again = false, due = true; due; again = true) {
    due = false;
    for (const std::string& branch : tracked) {
      ASSIGN_OR_RETURN(
          const BranchAnalysis::Outcome outcome,
          BranchAnalysis(transaction, project, ledger, rules, branch)
              .Run(again, only_imports, is_cancelled));
      windows += outcome.examined_windows;
      due |= outcome.merged_elsewhere;
    }
  }
  return windows;
}

bool AreOnlyImports(const std::vector<int64_t>& ids, const model::Runs& runs) {
  const absl::flat_hash_set<int64_t> chosen(ids.begin(), ids.end());
  const auto imported = std::ranges::count_if(runs, [&](const v1::Run& run) {
    return run.imported() && chosen.contains(run.id());
  });
  return imported > 0 && imported == std::ssize(ids);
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

absl::Status AnalyzeRuns(storage::Database& database,
                         const v1::AnalyzeRunsRequest& request,
                         IsCancelled is_cancelled,
                         v1::AnalyzeRunsResponse* response) {
  const absl::Time start = absl::Now();
  std::vector<int64_t> run_ids;
  const auto analyze = [&](storage::Transaction& transaction,
                           const storage::Project& unlocked) -> absl::Status {
    RETURN_IF_ERROR(transaction.Hold(storage::Lock::kAnalysis, unlocked.id));
    // First, so that all that is read later is at least as new as these runs.
    ASSIGN_OR_RETURN(run_ids,
                     storage::ListUnanalyzedRuns(transaction, unlocked.id));
    ASSIGN_OR_RETURN(const storage::Project project,
                     storage::FindProject(transaction, unlocked.name));
    ASSIGN_OR_RETURN(const storage::Ledger ledger,
                     storage::LoadLedger(transaction, project));
    // Again, as a run that arrived meanwhile may be in the ledger too.
    ASSIGN_OR_RETURN(const std::vector<int64_t> new_ids,
                     storage::ListUnanalyzedRuns(transaction, project.id));
    ASSIGN_OR_RETURN(
        const int windows,
        AnalyzeBranches(transaction, project, ledger,
                        AreOnlyImports(new_ids, ledger.runs), is_cancelled));
    response->set_window_count(windows);
    RETURN_IF_ERROR(QueueReviews(transaction, project, run_ids));
    return storage::MarkAnalyzed(transaction, project.id, run_ids);
  };
  RETURN_IF_ERROR(runtime::WriteProject(database, request.project(), analyze));
  runtime::Log(
      runtime::Severity::kInfo, "runs analysed",
      {{"project", request.project()},
       {"runs", std::ssize(run_ids)},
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
  return absl::UnavailableError("the wait was ended");
}

}  // namespace benchwatch::statistics
