#include "services/statistics/branch_analysis.h"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "core/analysis/findings.h"
#include "core/model/digest.h"
#include "core/model/series.h"
#include "core/policy/rules.h"
#include "services/statistics/record.h"
#include "storage/analyses.h"
#include "storage/runs.h"
#include "storage/saved_lines.h"
#include "storage/series.h"

namespace benchwatch::statistics {
namespace {

// A window, with all that its result depends on.
struct PlannedWindow {
  const model::Timeline* timeline;
  analysis::Window window;
  std::string fingerprint;
};

class BranchAnalysis {
 public:
  BranchAnalysis(storage::Transaction& transaction, const AnalysisInput& input,
                 const std::string& branch)
      : transaction_(transaction),
        input_(input),
        branch_{input.project.id, branch},
        line_(input.ledger.graph.BranchLine(branch)),
        timelines_(model::MakeTimelines(line_, input.ledger.runs)),
        options_{.policy = policy::PinBaselines(input.rules, line_)} {}

  absl::StatusOr<BranchOutcome> Run(bool again) {
    RETURN_IF_ERROR(storage::SaveLine(transaction_, input_.project,
                                      branch_.name, input_.ledger.graph, line_,
                                      timelines_));
    const std::vector<PlannedWindow> plan = Plan();
    ASSIGN_OR_RETURN(
        const bool changed,
        storage::UpdateFingerprint(transaction_, branch_, Fingerprint(plan)));
    BranchOutcome outcome;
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
        ASSIGN_OR_RETURN(result->second, Examine(planned));
        ++outcome.examined_windows;
      }
      std::ranges::move(*result->second.mutable_changes(),
                        std::back_inserter(changes));
    }
    ASSIGN_OR_RETURN(outcome.merged_elsewhere, Conclude(std::move(changes)));
    return outcome;
  }

 private:
  // Runs never change, so their ids stand for their points.
  std::vector<PlannedWindow> Plan() const {
    std::vector<PlannedWindow> plan;
    for (const model::Timeline& timeline : timelines_) {
      for (const analysis::Window& window :
           analysis::PlanWindows(static_cast<int>(timeline.commits.size()))) {
        model::Digest digest;
        digest.AddText(analysis::DetectorName(options_))
            .AddInteger(input_.project.settings_version)
            .AddInteger(window.begin)
            .AddInteger(window.core_begin)
            .AddInteger(window.core_end);
        for (const v1::Rule& rule : options_.policy.rules()) {
          digest.AddText(rule.baseline_from());
        }
        for (const model::TimelineRun& entry :
             model::RunsAt(timeline, window.begin, window.end)) {
          digest.AddInteger(entry.run->id());
        }
        plan.push_back({&timeline, window, digest.Finish()});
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

  absl::StatusOr<v1::Detection> Examine(const PlannedWindow& planned) {
    model::Timeline slice = model::Slice(
        *planned.timeline, planned.window.begin, planned.window.end);
    // The ledger has only outlines, and the hardware and labels matter here.
    std::vector<int64_t> ids;
    ids.reserve(slice.runs.size());
    for (const model::TimelineRun& entry : slice.runs) {
      ids.push_back(entry.run->id());
    }
    ASSIGN_OR_RETURN(const model::Runs headers,
                     storage::ListRuns(transaction_, branch_.project_id,
                                       {.ids = std::move(ids)}));
    absl::flat_hash_map<int64_t, const v1::Run*> by_id;
    for (const v1::Run& header : headers) by_id[header.id()] = &header;
    for (model::TimelineRun& entry : slice.runs) {
      entry.run = by_id.at(entry.run->id());
    }
    ASSIGN_OR_RETURN(
        v1::Detection result,
        ExamineWindow(transaction_, {branch_.project_id, line_, options_},
                      slice, planned.window, input_.is_cancelled));
    RETURN_IF_ERROR(storage::InsertWindow(transaction_, branch_,
                                          planned.fingerprint, result));
    return result;
  }

  absl::StatusOr<bool> Conclude(std::vector<v1::Finding> changes) {
    absl::flat_hash_set<std::pair<std::string, std::string>> known_series;
    // Only another environment's series are ever asked for.
    if (timelines_.size() > 1) {
      ASSIGN_OR_RETURN(
          auto all_series,
          storage::ListSeries(transaction_, branch_.project_id, {}));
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
    return RecordFindings(transaction_, input_.project, branch_, line_,
                          std::move(findings), std::move(groups),
                          input_.only_imports);
  }

  storage::Transaction& transaction_;
  const AnalysisInput& input_;
  const storage::Branch branch_;
  const model::Line line_;
  const std::vector<model::Timeline> timelines_;
  const analysis::DetectorOptions options_;
};

}  // namespace

absl::StatusOr<BranchOutcome> AnalyzeBranch(storage::Transaction& transaction,
                                            const AnalysisInput& input,
                                            const std::string& branch,
                                            bool again) {
  return BranchAnalysis(transaction, input, branch).Run(again);
}

}  // namespace benchwatch::statistics
