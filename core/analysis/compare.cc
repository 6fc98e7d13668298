#include "core/analysis/compare.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "core/analysis/compare_contest.h"
#include "core/analysis/compare_context.h"
#include "core/analysis/compare_values.h"
#include "core/analysis/compare_verdict.h"
#include "core/analysis/limits.h"
#include "core/analysis/paired.h"

namespace benchwatch::analysis {
namespace comparison {
namespace {

// With fewer commits than this, the false-alarm rate rests on a model of the
// noise more than on the suite's own past.
constexpr int kCalibratedCommits = 20;

std::string Counted(int count, absl::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

// The limits of one contest, whose rows start at `first_row`.
std::vector<std::string> ContestNotes(const Contest& contest,
                                      const v1::Comparison& report,
                                      int first_row) {
  const int commits =
      static_cast<int>(contest.baseline.timeline.commits.size());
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
  if (new_count > 0 && new_count == std::ssize(contest.head.series)) {
    notes.emplace_back("The baseline has none of these benchmarks.");
  }
  if (not_comparable > 0) {
    notes.push_back(
        absl::StrCat(Counted(not_comparable, "result"),
                     " not judged: the baseline never ran on this CPU model."));
  }
  const int runs = static_cast<int>(contest.baseline.timeline.runs.size());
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

void AddContext(const Contest& contest, bool name_environment, int first_row,
                v1::Comparison& report) {
  const model::Timeline& base = contest.baseline.timeline;
  const model::Timeline& head = contest.head.timeline;
  const std::string prefix =
      name_environment ? absl::StrCat(head.environment, ": ") : "";
  for (const std::string& note : ContestNotes(contest, report, first_row)) {
    report.add_notes(prefix + note);
  }
  for (v1::Difference& difference : FindDifferences(contest)) {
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

// Starts the report with the contests that measured their own base.
v1::Comparison JudgePairedContests(absl::Span<const Contest> contests,
                                   const CompareOptions& options) {
  std::vector<const v1::Run*> runs;
  for (const Contest& contest : contests) {
    if (!contest.paired) continue;
    for (const model::TimelineRun& entry : contest.head.timeline.runs) {
      runs.push_back(entry.run);
    }
  }
  if (runs.empty()) return {};
  v1::Comparison report = ComparePaired(runs, options).comparison;
  int reported_elsewhere = 0;
  for (const Contest& contest : contests) {
    if (!contest.paired) continue;
    reported_elsewhere += CountShards(contest.other_shards.timeline).reported;
  }
  report.set_pending_shard_count(
      std::max(0, report.pending_shard_count() - reported_elsewhere));
  return report;
}

void ApplyLimits(absl::Span<const Contest> contests, const v1::Policy& policy,
                 v1::Comparison& report) {
  LimitJudge judge(policy);
  int ignored = 0;
  for (const Contest& contest : contests) {
    judge.AddVariants(contest.head);
    judge.AddVariants(contest.other_shards);
    ignored += contest.ignored_count;
  }
  for (v1::Row& row : *report.mutable_rows()) judge.Judge(row);
  if (ignored > 0) {
    report.add_notes(
        absl::StrCat("The policy ignores ", Counted(ignored, "result"), "."));
  }
}

}  // namespace
}  // namespace comparison

v1::Comparison Compare(absl::Span<const Contest> contests,
                       const CompareOptions& options) {
  // An environment with no baseline can raise no false alarm.
  const auto judged = absl::c_count_if(contests, [](const Contest& contest) {
    return !contest.baseline.timeline.runs.empty();
  });
  const double share = 1 / std::max(1.0, static_cast<double>(judged));
  v1::Comparison report = comparison::JudgePairedContests(contests, options);
  for (const Contest& contest : contests) {
    if (!contest.base_branch.empty())
      report.set_base_branch(contest.base_branch);
    if (contest.paired) continue;
    const int first_row = report.rows_size();
    comparison::JudgeContest(contest, share, options, report);
    comparison::AddContext(contest, contests.size() > 1, first_row, report);
  }
  comparison::ApplyLimits(contests, options.policy, report);
  comparison::SettleVerdict(report);
  return report;
}

}  // namespace benchwatch::analysis
