// CompareRuns: finds a head's baseline among the runs of files.
#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "core/analysis/compare.h"
#include "core/model/commit_graph.h"
#include "core/model/times.h"

namespace benchwatch::analysis {
namespace comparison {
namespace {

using RunList = std::vector<const v1::Run*>;

// Orders by commit and start time. Files often have no times, and their order
// on the command line must not matter, so their values break ties.
void SortCanonically(std::vector<model::TimelineRun>& runs) {
  const auto key = [](const model::TimelineRun& entry) {
    return std::tuple(entry.commit, model::FromProto(entry.run->start_time()),
                      entry.run->shard(), entry.run->measurements_size());
  };
  const auto value = [](const v1::Measurement& measurement) {
    return std::tuple(absl::string_view(measurement.benchmark()),
                      measurement.status(), measurement.value());
  };
  std::ranges::stable_sort(runs, [&](const auto& a, const auto& b) {
    if (key(a) != key(b)) return key(a) < key(b);
    return std::ranges::lexicographical_compare(
        a.run->measurements(), b.run->measurements(), {}, value, value);
  });
}

model::Timeline AsRepeats(const RunList& runs) {
  model::Timeline timeline = model::MakeRepeats(runs);
  SortCanonically(timeline.runs);
  timeline.commits = {timeline.runs.back().run->commit()};
  return timeline;
}

std::map<std::string, RunList> ByEnvironment(const model::Runs& runs) {
  std::map<std::string, RunList> lists;
  for (const v1::Run& run : runs) lists[run.environment()].push_back(&run);
  return lists;
}

bool HasPlaceInHistory(const v1::Run* run) {
  return model::EntersHistory(*run) && !run->commit().empty();
}

std::string NamedDefaultBranch(const RunList& base, const v1::Run& head) {
  std::string name = head.default_branch();
  for (const v1::Run* run : base) {
    if (head.default_branch().empty()) {
      name = std::max(name, run->default_branch());
    }
  }
  return name.empty() ? "main" : name;
}

// The head's target, else the default branch, else its own, else whichever has
// most of the runs.
std::string TargetBranch(const RunList& base, const v1::Run& head,
                         const std::string& default_branch) {
  std::map<std::string, int> counts;
  for (const v1::Run* run : base) {
    ++counts[run->branch().empty() ? default_branch : run->branch()];
  }
  for (const std::string& name :
       {head.pull_request().target_branch(), default_branch, head.branch()}) {
    if (counts.contains(name)) return name;
  }
  return std::ranges::max_element(
             counts, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

// The commits that the head builds on. A clean head's own commit is not one.
// `base` are the runs of its environment, but all can tell of a force push.
model::Line LineBelowHead(const model::Runs& all, const RunList& base,
                          const v1::Run& head) {
  const std::string default_branch = NamedDefaultBranch(base, head);
  const std::string branch = TargetBranch(base, head, default_branch);
  model::CommitGraph graph(default_branch);
  for (const v1::Run& run : all) {
    if (HasPlaceInHistory(&run)) graph.AddRun(run);
  }
  for (const v1::Commit& commit : head.ancestry()) {
    if (!commit.parents_inferred()) graph.AddCommit(commit);
  }
  if (const std::string& named = head.pull_request().base_commit();
      !named.empty()) {
    return graph.LineTo(graph.Resolve(named).value_or(named), branch);
  }
  const model::Line target = graph.BranchLine(branch);
  std::vector<v1::Commit> commits =
      graph.LineTo(head.commit(), branch).commits();
  std::erase_if(commits, [&](const v1::Commit& commit) {
    return !target.Find(commit.revision()) ||
           (commit.revision() == head.commit() && !head.dirty());
  });
  return {std::move(commits), target.approximate()};
}

model::Timeline NewestOnLine(const model::Runs& all,
                             const std::string& environment,
                             const model::Line& line) {
  for (model::Timeline& timeline : model::MakeTimelines(line, all)) {
    if (timeline.environment != environment) continue;
    SortCanonically(timeline.runs);
    const int end = static_cast<int>(timeline.commits.size());
    return model::Slice(timeline, std::max(0, end - kBaselineCommits), end);
  }
  return {environment};
}

// `runs` are those of `all` in one environment. If they form no history, they
// are repeats of what the user wants compared.
model::Timeline BaselineAmong(const model::Runs& all, RunList runs,
                              const v1::Run& head) {
  if (std::ranges::none_of(runs, HasPlaceInHistory)) {
    const std::string newest = AsRepeats(runs).commits.back();
    std::erase_if(runs, [&](const v1::Run* run) {
      return !run->commit().empty() && run->commit() != newest;
    });
    return AsRepeats(runs);
  }
  std::erase_if(runs, std::not_fn(HasPlaceInHistory));
  const bool one_commit = std::ranges::all_of(runs, [&](const v1::Run* run) {
    return run->commit() == runs.front()->commit();
  });
  return one_commit ? AsRepeats(runs)
                    : NewestOnLine(all, runs.front()->environment(),
                                   LineBelowHead(all, runs, head));
}

// The base's runs for one of the head's environments; null if there are none.
const RunList* MatchEnvironment(const std::map<std::string, RunList>& base,
                                const std::string& environment,
                                bool only_head_environment) {
  for (const std::string& name : {environment, std::string()}) {
    const auto found = base.find(name);
    if (found != base.end()) return &found->second;
  }
  return base.size() == 1 && only_head_environment ? &base.begin()->second
                                                   : nullptr;
}

const v1::Run& NewestHeadRun(const Contest& contest) {
  return *contest.head.timeline.runs.back().run;
}

// `past` are the runs of `all` in the contest's environment.
void AddBaseline(const model::Runs& all, const RunList& past,
                 Contest& contest) {
  const v1::Run& head = NewestHeadRun(contest);
  if (past.empty()) return;
  contest.baseline =
      model::HistoryFromRuns(BaselineAmong(all, past, head), kSampledCommits);
  const std::vector<std::string>& commits = contest.baseline.timeline.commits;
  if (commits.empty() || commits.back().empty()) return;
  RunList history = past;
  std::erase_if(history, std::not_fn(HasPlaceInHistory));
  if (history.empty()) return;
  contest.base_branch =
      TargetBranch(history, head, NamedDefaultBranch(history, head));
  contest.base_unmeasured =
      !commits.back().starts_with(head.pull_request().base_commit());
}

void AddOthers(const model::Runs& others, const RunList& past,
               Contest& contest) {
  const v1::Run& head = NewestHeadRun(contest);
  RunList shards;
  // Without a history, the base's runs are the baseline, whatever they are of.
  RunList pulls =
      std::ranges::any_of(past, HasPlaceInHistory) ? past : RunList();
  for (const v1::Run& run : others) {
    const bool same_head =
        run.commit() == head.commit() &&
        run.environment() == head.environment() &&
        run.pull_request().number() == head.pull_request().number();
    (same_head ? shards : pulls).push_back(&run);
  }
  pulls = ChooseOtherPullRequests(std::move(pulls), head,
                                  NamedDefaultBranch(past, head));
  if (!shards.empty()) {
    contest.other_shards = model::HistoryFromRuns(AsRepeats(shards));
  }
  if (!pulls.empty()) {
    contest.other_pull_requests = model::HistoryFromRuns(AsRepeats(pulls));
  }
}

void ApplyPolicyInFiles(const v1::Policy& policy, const model::Runs& all,
                        const RunList& past, Contest& contest) {
  ContestLines lines;
  if (NeedsLines(policy, contest)) {
    const v1::Run& head = NewestHeadRun(contest);
    model::CommitGraph graph(NamedDefaultBranch(past, head));
    for (const v1::Run& run : all) graph.AddRun(run);
    for (const v1::Commit& commit : head.ancestry()) {
      if (!commit.parents_inferred()) graph.AddCommit(commit);
    }
    const std::string& fork = ForkOf(head);
    lines = {
        graph.LineTo(contest.baseline.timeline.commits.back(),
                     contest.base_branch),
        graph.LineTo(graph.Resolve(fork).value_or(fork), contest.base_branch)};
  }
  ApplyPolicyToContest(policy, lines, contest);
}

void NoteMismatches(const Contest& contest, size_t base_environments,
                    v1::Comparison& report) {
  const model::Timeline& base = contest.baseline.timeline;
  const model::Timeline& head = contest.head.timeline;
  if (head.environment.empty() && base.runs.empty() && !contest.paired &&
      base_environments > 1) {
    report.add_notes(
        "The base has several environments, and the head names none.");
  }
  if (!base.environment.empty() && !head.environment.empty() &&
      base.environment != head.environment) {
    v1::Difference& difference = *report.add_differences();
    difference.set_name("environment");
    difference.set_before(base.environment);
    difference.set_after(head.environment);
  }
  if (std::ranges::any_of(head.runs, [&](const model::TimelineRun& entry) {
        return entry.run->commit() != head.commits.back();
      })) {
    report.add_notes(
        "The head's runs name different commits, and were taken as repeats of "
        "one.");
  }
}

}  // namespace
}  // namespace comparison

v1::Comparison CompareRuns(const model::Runs& base, const model::Runs& head,
                           const CompareOptions& options,
                           const model::Runs& others) {
  const auto bases = comparison::ByEnvironment(base);
  const auto heads = comparison::ByEnvironment(head);
  std::vector<Contest> contests;
  for (const auto& [environment, runs] : heads) {
    const auto* match =
        comparison::MatchEnvironment(bases, environment, heads.size() == 1);
    for (const bool paired : {false, true}) {
      comparison::RunList own = runs;
      std::erase_if(own, [&](const v1::Run* run) {
        return run->paired_base().empty() == paired;
      });
      if (own.empty()) continue;
      Contest& contest = contests.emplace_back();
      contest.paired = paired;
      contest.head =
          model::HistoryFromRuns(comparison::AsRepeats(own), kSampledCommits);
      const comparison::RunList past =
          match == nullptr || paired ? comparison::RunList() : *match;
      comparison::AddBaseline(base, past, contest);
      comparison::AddOthers(others, past, contest);
      comparison::ApplyPolicyInFiles(options.policy, base, past, contest);
    }
  }
  v1::Comparison report = Compare(contests, options);
  for (const Contest& contest : contests) {
    comparison::NoteMismatches(contest, bases.size(), report);
    report.set_pull_request(
        comparison::NewestHeadRun(contest).pull_request().number());
  }
  return report;
}

}  // namespace benchwatch::analysis
