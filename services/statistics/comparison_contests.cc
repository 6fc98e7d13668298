#include "services/statistics/comparison_contests.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/model/text.h"
#include "storage/points.h"
#include "storage/runs.h"

namespace benchwatch::statistics {
namespace {

const std::string& BaseBranchOf(const v1::Run& run) {
  return run.has_pull_request() ? run.pull_request().target_branch()
                                : run.branch();
}

// Leaves the runs that are repeats of the newest one.
void KeepRepeats(std::vector<const v1::Run*>& runs) {
  // Uncommitted changes are no rerun of the commit.
  if (!std::ranges::all_of(runs, &v1::Run::dirty)) {
    std::erase_if(runs, std::mem_fn(&v1::Run::dirty));
  }
  // CI merges the same head again when the target has moved on. Only the newest
  // merge has the newest base.
  const std::string commit = model::MakeRepeats(runs).commits.front();
  std::erase_if(runs,
                [&](const v1::Run* run) { return run->commit() != commit; });
}

// The indexes of the runs in which a series has `count` bad trials or more.
std::set<int> RunsWithFailures(const model::History& history, int count) {
  std::set<int> runs;
  for (const model::SeriesHistory& series : history.series) {
    for (const model::Observation& seen : series.observations) {
      if (seen.failed_trials >= count) runs.insert(seen.run);
    }
  }
  return runs;
}

}  // namespace

ContestLoader::ContestLoader(storage::Transaction& transaction,
                             const storage::Project& project,
                             storage::LineReader& lines,
                             const v1::Policy& policy,
                             std::string base_revision)
    : transaction_(transaction),
      project_(project),
      lines_(lines),
      policy_(policy),
      base_revision_(std::move(base_revision)) {}

absl::StatusOr<std::vector<analysis::Contest>> ContestLoader::Load(
    const Head& head) {
  std::map<std::string, RunList> by_environment;
  for (const v1::Run& run : head.runs) {
    by_environment[run.environment()].push_back(&run);
  }
  std::vector<analysis::Contest> contests;
  for (auto& [environment, runs] : by_environment) {
    KeepRepeats(runs);
    std::map<bool, RunList> by_pairing;
    for (const v1::Run* run : runs) {
      // A base that was asked for is not the one that it was paired with.
      by_pairing[!run->paired_base().empty() && base_revision_.empty()]
          .push_back(run);
    }
    for (auto& [paired, own] : by_pairing) {
      ASSIGN_OR_RETURN(contests.emplace_back(),
                       LoadContest(std::move(own), paired, head));
    }
  }
  return contests;
}

absl::StatusOr<storage::LazyLine> ContestLoader::BaseLine(
    const v1::Run& run) const {
  const std::string& branch = BaseBranchOf(run);
  if (!base_revision_.empty()) {
    ASSIGN_OR_RETURN(const std::string base, lines_.Resolve(base_revision_));
    return lines_.LineTo(base, branch);
  }
  if (const std::string& named = run.pull_request().base_commit();
      !named.empty()) {
    ASSIGN_OR_RETURN(const std::string base, lines_.ResolveOrKeep(named));
    return lines_.LineTo(base, branch);
  }
  ASSIGN_OR_RETURN(storage::LazyLine line, lines_.LineTo(run.commit(), branch));
  // Uncommitted changes are judged against the commit that they were made on.
  if (!run.dirty() || run.has_pull_request()) line.EndBefore(run.commit());
  return line;
}

absl::StatusOr<analysis::ContestLines> ContestLoader::LoadLines(
    const v1::Run& run, const analysis::Contest& contest) const {
  analysis::ContestLines lines;
  if (!analysis::NeedsLines(policy_, contest)) return lines;
  const std::vector<std::string>& baseline = contest.baseline.timeline.commits;
  ASSIGN_OR_RETURN(const storage::LazyLine lower,
                   lines_.LineTo(baseline.back(), contest.base_branch));
  ASSIGN_OR_RETURN(lines.to_baseline, lower.Since(baseline.front()));
  ASSIGN_OR_RETURN(const std::string fork,
                   lines_.ResolveOrKeep(analysis::ForkOf(run)));
  ASSIGN_OR_RETURN(const storage::LazyLine upper,
                   lines_.LineTo(fork, contest.base_branch));
  ASSIGN_OR_RETURN(lines.to_fork, upper.Since(baseline.back()));
  return lines;
}

absl::StatusOr<analysis::Contest> ContestLoader::LoadContest(RunList runs,
                                                             bool paired,
                                                             const Head& head) {
  analysis::Contest contest{.paired = paired};
  ASSIGN_OR_RETURN(contest.head,
                   LoadRepeats(std::move(runs), analysis::kSampledCommits));
  const v1::Run& newest = *contest.head.timeline.runs.back().run;
  contest.base_branch = project_.BranchOrDefault(BaseBranchOf(newest));
  RETURN_IF_ERROR(LoadTrials(contest.head, 0, /*all=*/paired));
  ASSIGN_OR_RETURN(contest.other_shards,
                   LoadRepeats({head.other_shards.pointer_begin(),
                                head.other_shards.pointer_end()},
                               0));
  if (!paired) {
    RETURN_IF_ERROR(LoadBaseline(newest, contest));
    RETURN_IF_ERROR(LoadOtherPullRequests(newest, contest));
  }
  ASSIGN_OR_RETURN(const analysis::ContestLines lines,
                   LoadLines(newest, contest));
  analysis::ApplyPolicyToContest(policy_, lines, contest);
  return contest;
}

absl::Status ContestLoader::LoadBaseline(const v1::Run& run,
                                         analysis::Contest& contest) {
  ASSIGN_OR_RETURN(const storage::LazyLine line, BaseLine(run));
  ASSIGN_OR_RETURN(storage::Stretch stretch,
                   line.Measured(run.environment(), analysis::kBaselineCommits,
                                 /*outlines=*/false));
  baseline_runs_.push_back(std::move(stretch.runs));
  model::Timeline& baseline = stretch.timeline;
  const std::string& named = base_revision_.empty()
                                 ? run.pull_request().base_commit()
                                 : base_revision_;
  if (!named.empty() && !baseline.commits.empty()) {
    ASSIGN_OR_RETURN(const std::string base, lines_.ResolveOrKeep(named));
    contest.base_unmeasured = base != baseline.commits.back();
  }
  if (contest.base_unmeasured) {
    notes_.push_back(absl::StrCat(
        "The base ", model::Quote(named), " has no results on ",
        baseline.environment,
        " yet, so the nearest measured commit stands in. A change between the "
        "two would show here."));
  }
  const int first_sampled =
      static_cast<int>(baseline.commits.size()) - analysis::kSampledCommits;
  ASSIGN_OR_RETURN(
      contest.baseline,
      storage::LoadHistory(transaction_, project_.id, std::move(baseline),
                           {.sampled_commits = analysis::kSampledCommits}));
  if (RunsWithFailures(contest.head, 1).empty()) return absl::OkStatus();
  return LoadTrials(contest.baseline, first_sampled, /*all=*/false);
}

absl::Status ContestLoader::LoadOtherPullRequests(const v1::Run& run,
                                                  analysis::Contest& contest) {
  constexpr int kRunsToSearch = 500;
  if (!run.has_pull_request() || RunsWithFailures(contest.head, 1).empty()) {
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const model::Runs recent,
                   storage::ListRuns(transaction_, project_.id,
                                     {.environment = run.environment(),
                                      .enters_history = false,
                                      .limit = kRunsToSearch}));
  RunList others = analysis::ChooseOtherPullRequests(
      {recent.pointer_begin(), recent.pointer_end()}, run,
      project_.default_branch);
  for (const v1::Run*& other : others) other = &held_runs_.emplace_back(*other);
  ASSIGN_OR_RETURN(contest.other_pull_requests,
                   LoadRepeats(std::move(others), 0));
  return LoadTrials(contest.other_pull_requests, 0, /*all=*/false);
}

absl::StatusOr<model::History> ContestLoader::LoadRepeats(RunList runs,
                                                          int sampled_commits) {
  if (runs.empty()) return model::History();
  return storage::LoadHistory(transaction_, project_.id,
                              model::MakeRepeats(std::move(runs)),
                              {.sampled_commits = sampled_commits});
}

absl::Status ContestLoader::LoadTrials(model::History& history,
                                       int first_commit, bool all) {
  for (const int index : RunsWithFailures(history, all ? 0 : 2)) {
    model::TimelineRun& entry = history.timeline.runs[index];
    if (entry.commit < first_commit) continue;
    v1::Run& whole = held_runs_.emplace_back(*entry.run);
    RETURN_IF_ERROR(
        storage::LoadMeasurements(transaction_, project_.id, &whole));
    entry.run = &whole;
  }
  return absl::OkStatus();
}

}  // namespace benchwatch::statistics
