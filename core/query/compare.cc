#include "core/query/compare.h"

#include <algorithm>
#include <deque>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "core/analysis/compare/acceptance.h"
#include "core/analysis/compare/regains.h"
#include "core/analysis/compare/verdict.h"
#include "core/model/keep_if.h"
#include "core/model/reason.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/model/unicode.h"
#include "core/query/attribution.h"
#include "core/query/base.h"
#include "core/query/comparison_loader.h"
#include "core/query/decisions.h"
#include "core/query/levels.h"

namespace benchwatch::query {
namespace {

// Once the policy is applied, a comparison needs only the timelines' copy of
// the environment. The series' copies would be 24 MB of the largest one.
void DropEnvironments(analysis::ComparisonInput& input) {
  for (model::History* history : {&input.baseline, &input.head}) {
    for (model::SeriesHistory& one : history->series) {
      delete one.series.release_environment();
    }
  }
}

// Names each commit that stands in for a base without results.
void NameStandIns(const analysis::ComparisonInput& input, const Base& base,
                  v1::Comparison& report) {
  const model::Timeline& timeline = input.baseline.timeline;
  if (timeline.commits.empty()) return;
  if (timeline.commits.back() == report.base_commit() &&
      !base.UnmeasuredCommit().empty()) {
    report.set_unmeasured_base(base.UnmeasuredCommit());
    report.set_base_distance(base.DistanceTo(report.base_commit()));
  }
  absl::flat_hash_map<std::string, const std::string*> stand_ins;
  for (const auto& [series, observations] : input.baseline.series) {
    const std::string& last =
        timeline.commits[timeline.runs[observations.back().run].commit];
    if (last != report.base_commit())
      stand_ins[model::SeriesKey(series)] = &last;
  }
  if (stand_ins.empty()) return;
  for (v1::Row& row : *report.mutable_rows()) {
    if (row.environment() != timeline.environment) continue;
    const auto found = stand_ins.find(model::SeriesKey(row));
    if (found == stand_ins.end() || found->second->empty()) continue;
    row.mutable_stand_in()->set_commit(*found->second);
    row.mutable_stand_in()->set_distance(base.DistanceTo(*found->second));
  }
}

class HeadComparison {
 public:
  HeadComparison(RunStore& store, const Head& head,
                 absl::Span<const int> base_rows,
                 analysis::CompareOptions options)
      : store_(store),
        index_(store.index()),
        head_(head),
        base_rows_(base_rows),
        options_(std::move(options)) {}

  // An empty `base_revision` means the head's own base.
  absl::StatusOr<v1::Comparison> Judge(const std::string& base_revision) {
    std::map<std::pair<absl::string_view, bool>, std::vector<int>> parts;
    for (const int row : head_.rows) {
      const v1::Run& run = *index_.runs()[row].run;
      // A base that was asked for is not the one that it was paired with.
      const bool paired = !run.paired_base().empty() && base_revision.empty();
      parts[{run.environment(), paired}].push_back(row);
    }
    ComparisonLoader loader(store_);
    std::vector<analysis::ComparisonInput> inputs;
    // Null for paired runs.
    std::vector<const Base*> bases;
    bases_.clear();
    for (const auto& [part, rows] : parts) {
      model::Timeline repeats = index_.MakeRepeats(rows);
      const Base*& base = bases.emplace_back(nullptr);
      if (!part.second) {
        ASSIGN_OR_RETURN(bases_.emplace_back(), BaseOf(repeats, base_revision));
        base = &bases_.back();
      }
      ASSIGN_OR_RETURN(
          inputs.emplace_back(),
          loader.Load(std::move(repeats), head_.other_shards, base));
      DropEnvironments(inputs.back());
    }
    v1::Comparison report = analysis::Compare(inputs, options_);
    report.set_pull_request(head_.pull_request);
    report.set_head_commit(head_.commit);
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (bases[i] != nullptr) NameStandIns(inputs[i], *bases[i], report);
    }
    RETURN_IF_ERROR(
        AttributeRows(store_, inputs, options_.with_values, report));
    if (inputs.empty()) report.add_notes("All of its runs are excluded.");
    if (head_.pull_request > 0 && !bases_.empty() && base_revision.empty()) {
      RETURN_IF_ERROR(AddRegains(bases_.front(), report));
    }
    return report;
  }

  // Whichever part of the head was judged, all of it counts as reported.
  void AddPendingEnvironments(v1::Comparison& report) const {
    for (const std::string& name : options_.policy.expected_environments()) {
      if (std::ranges::none_of(index_.runs(), [&](const RunEntry& entry) {
            return entry.run->pull_request().number() == head_.pull_request &&
                   entry.run->environment() == name &&
                   !entry.run->has_exclusion() &&
                   entry.head_commit() == head_.commit;
          })) {
        report.add_pending_environments(name);
      }
    }
  }

  absl::Status ApplyDecisions(v1::Comparison& report) const {
    v1::Comparison excused;
    if (head_.pull_request > 0) {
      ASSIGN_OR_RETURN(const auto decisions,
                       store_.ListDecisions(head_.pull_request));
      for (const auto& decision : decisions)
        *report.add_triage() = decision.triage;
      excused = ExcusedSlowdowns(decisions, head_.commit);
    }
    if (analysis::CountSlowdowns(report) == 0) return absl::OkStatus();
    RETURN_IF_ERROR(AddLandedAcceptances(report, excused));
    analysis::AcceptSlowdowns(excused, report);
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<Base> BaseOf(const model::Timeline& repeats,
                              const std::string& base_revision) const {
    std::vector<int> rows(base_rows_.begin(), base_rows_.end());
    std::erase_if(rows, [&](int row) {
      return index_.runs()[row].run->environment() != repeats.environment;
    });
    if (rows.empty()) return FindBase(store_, repeats, base_revision);
    Base base{.lineage = {index_.Branch("")}, .past = index_.MakeRepeats(rows)};
    if (index_.runs()[rows.back()].enters_history) {
      base.lineage.above.emplace_back().set_revision(base.past.commits.back());
      base.branch = index_.BranchOrDefault(base.past.runs.back().run->branch());
    }
    return base;
  }

  // Of the target branch's open incidents, those that the base has.
  absl::Status AddRegains(const Base& base, v1::Comparison& report) const {
    ASSIGN_OR_RETURN(const auto open, store_.ListOpenIncidents(base.branch));
    std::vector<v1::Finding> findings;
    for (const v1::Incident& incident : open) {
      if (!base.lineage.Find(incident.commit())) continue;
      findings.insert(findings.end(), incident.findings().begin(),
                      incident.findings().end());
    }
    analysis::AddIncidentRegains(findings, report);
    return absl::OkStatus();
  }

  // A slowdown that was accepted on its pull request stays so where it lands:
  // in the head's own commits, or in those that no run has measured yet.
  absl::Status AddLandedAcceptances(v1::Comparison& report,
                                    v1::Comparison& excused) const {
    std::vector<v1::Commit> commits;
    for (const Base& base : bases_) {
      if (base.past.commits.empty()) continue;
      const int size = base.lineage.size();
      for (int at = size - base.DistanceTo(base.past.commits.back()); at < size;
           ++at) {
        commits.push_back(base.lineage.at(at));
      }
      // A pull request writes its own commits' subjects.
      if (head_.pull_request > 0) continue;
      std::ranges::copy(base.own_commits, std::back_inserter(commits));
    }
    if (commits.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto acceptances, ListAcceptances(store_));
    for (const Acceptance& acceptance : acceptances) {
      const bool may_be_rebased =
          head_.pull_request == 0 &&
          index_.Tracks(index_.runs()[head_.rows.front()].run->branch()) &&
          acceptance.target == report.base_branch() &&
          analysis::RepeatsSlowdowns(acceptance.slowdowns, report);
      const bool lands =
          std::ranges::any_of(commits, [&](const v1::Commit& commit) {
            return acceptance.LandsWith(commit);
          });
      if (!lands && !may_be_rebased) continue;
      excused.MergeFrom(acceptance.slowdowns);
      *report.add_triage() = acceptance.triage;
    }
    return absl::OkStatus();
  }

  RunStore& store_;
  const Index& index_;
  const Head& head_;
  const absl::Span<const int> base_rows_;
  const analysis::CompareOptions options_;
  // Those of the last call of Judge.
  std::deque<Base> bases_;
};

}  // namespace

absl::StatusOr<v1::Comparison> CompareHead(RunStore& store, const Head& head,
                                           absl::Span<const int> base_rows,
                                           const v1::CompareRequest& request,
                                           const CompareOptions& options) {
  const analysis::CompareOptions judging = {
      .min_change = options.min_change,
      .policy = store.index().policy(),
      .with_values = request.with_values(),
      .min_count_change = options.min_count_change};
  HeadComparison comparison(store, head, base_rows, judging);
  ASSIGN_OR_RETURN(v1::Comparison report,
                   comparison.Judge(request.base_revision()));
  if (head.pull_request == 0 && request.has_head_revision() &&
      !request.base_revision().empty()) {
    ASSIGN_OR_RETURN(const std::string base,
                     store.index().Resolve(request.base_revision()));
    RETURN_IF_ERROR(JudgeByLevels(store, base, judging, report));
  }
  if (head.pull_request > 0 && !request.base_revision().empty()) {
    ASSIGN_OR_RETURN(const v1::Comparison own, comparison.Judge(""));
    analysis::AddRegainsSince(request.base_revision(), own, report);
  }
  if (head.pull_request > 0) comparison.AddPendingEnvironments(report);
  if (options.with_decisions)
    RETURN_IF_ERROR(comparison.ApplyDecisions(report));
  RETURN_IF_ERROR(KeepSuite(request.suite(), report));
  return report;
}

absl::StatusOr<v1::Comparison> Compare(RunStore& store,
                                       const v1::CompareRequest& request,
                                       const CompareOptions& options) {
  ASSIGN_OR_RETURN(const Head head, ChooseHead(store.index(), request));
  return CompareHead(store, head, {}, request, options);
}

absl::Status KeepSuite(const std::string& name, v1::Comparison& report) {
  constexpr size_t kMostNamed = 20;
  const std::string suite = model::ToNfc(name);
  if (suite.empty()) return absl::OkStatus();
  const auto is_chosen = [&](const auto& row) { return row.suite() == suite; };
  if (std::ranges::none_of(report.rows(), is_chosen)) {
    std::set<std::string> others;
    for (const v1::Row& row : report.rows()) {
      if (!row.suite().empty() && others.size() < kMostNamed)
        others.insert(model::Quote(row.suite()));
    }
    return model::WithReason(
        absl::NotFoundError(absl::StrCat(
            "the comparison has no suite ", model::Quote(suite), "; ",
            others.empty() ? "its benchmarks are in none"
                           : "it has " + absl::StrJoin(others, ", "))),
        "SUITE_NOT_FOUND");
  }
  model::KeepIf(*report.mutable_rows(), is_chosen);
  model::KeepIf(*report.mutable_suite_rows(), is_chosen);
  analysis::comparison::SetOverallVerdict(report);
  return absl::OkStatus();
}

void NameBaseOfRegains(const std::string& name, v1::Comparison& report) {
  for (v1::Row& row : *report.mutable_rows()) {
    for (v1::Regain& regain : *row.mutable_regains()) {
      if (regain.incident_id() == 0) regain.set_since(name);
    }
  }
}

}  // namespace benchwatch::query
