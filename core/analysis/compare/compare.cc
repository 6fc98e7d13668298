#include "core/analysis/compare/compare.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "core/analysis/compare/context.h"
#include "core/analysis/compare/counts.h"
#include "core/analysis/compare/input.h"
#include "core/analysis/compare/limits.h"
#include "core/analysis/compare/paired.h"
#include "core/analysis/compare/values.h"
#include "core/analysis/compare/verdict.h"

namespace benchwatch::analysis {
namespace comparison {
namespace {

// With fewer commits than this, the false-alarm rate rests on a model of the
// noise more than on the suite's own past.
constexpr int kCalibratedCommits = 20;

std::string Counted(int count, absl::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

// Notes on what weakens one input's verdicts. Its rows start at `first_row`.
std::vector<std::string> NotesOnInput(const ComparisonInput& input,
                                      const v1::Comparison& report,
                                      int first_row) {
  const int commits = static_cast<int>(input.baseline.timeline.commits.size());
  if (commits == 0) {
    return {
        "There is no baseline: neither the base commit nor an ancestor of "
        "it has results."};
  }
  std::set<absl::string_view> methods;
  int new_count = 0;
  int not_comparable = 0;
  for (int i = first_row; i < report.rows_size(); ++i) {
    const v1::Row& row = report.rows(i);
    if (!row.auxiliary()) methods.insert(row.method());
    new_count += row.verdict() == v1::VERDICT_NEW;
    not_comparable += row.verdict() == v1::VERDICT_NOT_COMPARABLE;
  }
  std::vector<std::string> notes;
  if (new_count > 0 && new_count == std::ssize(input.head.series)) {
    notes.emplace_back("The baseline has none of these benchmarks.");
  }
  if (not_comparable > 0) {
    notes.push_back(
        absl::StrCat(Counted(not_comparable, "result"),
                     " not judged: the baseline never ran on this CPU model."));
  }
  const int runs = static_cast<int>(input.baseline.timeline.runs.size());
  if (methods.contains(kByHistory) && runs < kCalibratedCommits) {
    notes.push_back(absl::StrCat(
        "The baseline has only ",
        commits > 1 ? Counted(commits, "commit") : Counted(runs, "run"),
        ", so limits are wider and the false-alarm rate is an estimate."));
  }
  if (methods.contains(kByTrials) && runs == 1) {
    notes.emplace_back(
        "With no history, noise is taken from the trials. It does not cover a "
        "change of machine or load between the two sides.");
  }
  if (methods.contains(kBySamples)) {
    notes.emplace_back(
        "One side ran in a single process, so run-to-run noise is unknown. A "
        "change under 10% is at most suspect.");
  }
  return notes;
}

void AddContext(const ComparisonInput& input, bool name_environment,
                int first_row, v1::Comparison& report) {
  const model::Timeline& base = input.baseline.timeline;
  const model::Timeline& head = input.head.timeline;
  const std::string prefix =
      name_environment ? absl::StrCat(head.environment, ": ") : "";
  for (const std::string& note : NotesOnInput(input, report, first_row)) {
    report.add_notes(prefix + note);
  }
  for (v1::Difference& difference : FindDifferences(input)) {
    difference.set_name(prefix + difference.name());
    *report.add_differences() = std::move(difference);
  }
  if (std::ssize(base.commits) > report.baseline_commit_count()) {
    report.set_baseline_commit_count(static_cast<int>(base.commits.size()));
    report.set_base_commit(base.commits.back());
  }
  if (!head.commits.empty()) report.set_head_commit(head.commits.back());
  report.set_head_run_count(report.head_run_count() +
                            static_cast<int>(head.runs.size()));
}

// Starts the report with the inputs that measured their own base.
v1::Comparison JudgePairedInputs(absl::Span<const ComparisonInput> inputs,
                                 const CompareOptions& options) {
  std::vector<const v1::Run*> runs;
  for (const ComparisonInput& input : inputs) {
    if (!input.paired) continue;
    for (const model::TimelineRun& entry : input.head.timeline.runs) {
      runs.push_back(entry.run);
    }
  }
  if (runs.empty()) return {};
  v1::Comparison report = ComparePaired(runs, options).comparison;
  int reported_elsewhere = 0;
  for (const ComparisonInput& input : inputs) {
    if (!input.paired) continue;
    reported_elsewhere += CountShards(input.other_shards.timeline).reported;
  }
  report.set_pending_shard_count(
      std::max(0, report.pending_shard_count() - reported_elsewhere));
  return report;
}

void ApplyLimits(absl::Span<const ComparisonInput> inputs,
                 const v1::Policy& policy, v1::Comparison& report) {
  LimitJudge judge(policy);
  int ignored = 0;
  for (const ComparisonInput& input : inputs) {
    judge.AddVariants(input.head);
    judge.AddVariants(input.other_shards);
    ignored += input.ignored_count;
  }
  for (v1::Row& row : *report.mutable_rows()) judge.Judge(row);
  if (ignored > 0) {
    report.add_notes(
        absl::StrCat("The policy ignores ", Counted(ignored, "result"), "."));
  }
}

}  // namespace
}  // namespace comparison

v1::Comparison JudgeRows(absl::Span<const ComparisonInput> inputs,
                         const CompareOptions& options) {
  // An environment with no baseline can raise no false alarm.
  const auto judged =
      absl::c_count_if(inputs, [](const ComparisonInput& input) {
        return !input.baseline.timeline.runs.empty();
      });
  const double share = 1 / std::max(1.0, static_cast<double>(judged));
  v1::Comparison report = comparison::JudgePairedInputs(inputs, options);
  for (const ComparisonInput& input : inputs) {
    if (!input.base_branch.empty()) report.set_base_branch(input.base_branch);
    if (input.paired) continue;
    const int first_row = report.rows_size();
    comparison::JudgeInput(input, share, options, report);
    comparison::AddContext(input, inputs.size() > 1, first_row, report);
  }
  comparison::ApplyLimits(inputs, options.policy, report);
  comparison::NoteLimitsOfCounts(report);
  return report;
}

v1::Comparison Compare(absl::Span<const ComparisonInput> inputs,
                       const CompareOptions& options) {
  v1::Comparison report = JudgeRows(inputs, options);
  comparison::SetOverallVerdict(report);
  return report;
}

}  // namespace benchwatch::analysis
