#include "core/query/comparison_loader.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/model/status_macros.h"
#include "core/policy/rules.h"
#include "core/policy/validate.h"
#include "core/query/baseline.h"
#include "core/query/selective_jobs.h"

namespace benchwatch::query {
namespace {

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

v1::Policy ProposedRenames(const v1::Run& head) {
  v1::Policy proposed;
  for (const v1::ProposedRename& own : head.renames()) {
    v1::Rename& rename = *proposed.add_renames();
    rename.mutable_from()->set_suite(own.from_suite());
    rename.mutable_from()->set_benchmark(own.from_benchmark());
    rename.set_suite(own.to_suite());
    rename.set_benchmark(own.to_benchmark());
    if (!policy::ValidateRename(rename).ok())
      proposed.mutable_renames()->RemoveLast();
  }
  return proposed;
}

// The past, and then all that the head's commit has so far, with the jobs that
// are not judged now.
model::Timeline ThroughHead(const Index& index, const model::Timeline& head,
                            const Base* base) {
  const RunEntry& newest = index.runs()[head.runs.back().row];
  std::vector<int> rows = index.RowsWhere([&](const RunEntry& entry) {
    return entry.commit == newest.commit && !entry.commit.empty() &&
           entry.enters_history == newest.enters_history &&
           !entry.run->has_exclusion() &&
           entry.run->environment() == head.environment &&
           entry.run->pull_request().number() ==
               newest.run->pull_request().number();
  });
  for (const model::TimelineRun& entry : head.runs) rows.push_back(entry.row);
  model::Timeline whole{head.environment};
  if (base != nullptr) whole = base->past;
  model::Append(index.MakeRepeats(rows), whole);
  return whole;
}

// The history in which a policy's `baseline_from` is looked for. It goes on to
// the head: a fresh baseline that starts after the base leaves nothing to
// compare.
model::FirstParentHistory FirstParentsThroughHead(const v1::Policy& policy,
                                                  const Base& base,
                                                  const v1::Run& head) {
  if (std::ranges::all_of(policy.rules(), &std::string::empty,
                          &v1::Rule::baseline_from)) {
    return {};
  }
  Lineage whole = base.lineage;
  std::ranges::copy(base.own_commits, std::back_inserter(whole.above));
  for (const std::string& own :
       {head.pull_request().head_commit(), head.commit()}) {
    if (!own.empty() && !whole.Find(own)) {
      whole.above.emplace_back().set_revision(own);
    }
  }
  return whole.ToFirstParentHistory();
}

}  // namespace

absl::StatusOr<analysis::ComparisonInput> ComparisonLoader::Load(
    model::Timeline head, absl::Span<const int> other_shards,
    const Base* base) {
  const Index& index = store_.index();
  RETURN_IF_ERROR(LoadHeaders(head));
  const v1::Run& newest = *head.runs.back().run;
  const model::Timeline whole = ThroughHead(index, head, base);
  const SeriesNames names(index.runs(), index.catalog(), whole, index.policy(),
                          ProposedRenames(newest));

  analysis::ComparisonInput input{.paired = base == nullptr};
  ASSIGN_OR_RETURN(input.head, LoadRepeats(std::move(head), names,
                                           analysis::kSampledCommits));
  RETURN_IF_ERROR(LoadTrials(input.head, 0, /*all=*/input.paired));
  ASSIGN_OR_RETURN(input.other_shards,
                   LoadRepeats(index.MakeRepeats(other_shards), names, 0));
  if (base != nullptr) {
    input.base_branch = base->branch;
    input.stacked = !base->past.runs.empty() && newest.has_pull_request() &&
                    base->past.runs.back().run->has_pull_request() &&
                    base->past.commits.size() > 1;
    input.base_unmeasured = base->named && !base->UnmeasuredCommit().empty();
    input.selective_jobs = FindSelectiveJobs(index.runs(), whole);
    RETURN_IF_ERROR(LoadBaseline(*base, names, input));
    RETURN_IF_ERROR(LoadOtherPullRequests(names, input));
    policy::ApplyPolicy(index.policy(),
                        FirstParentsThroughHead(index.policy(), *base, newest),
                        &input.baseline);
  } else if (newest.has_pull_request()) {
    input.base_branch =
        index.BranchOrDefault(newest.pull_request().target_branch());
  }
  const size_t reported = input.head.series.size();
  for (model::History* history :
       {&input.head, &input.other_shards, &input.other_pull_requests}) {
    policy::ApplyPolicy(index.policy(), {}, history);
  }
  input.ignored_count = static_cast<int>(reported - input.head.series.size());
  return input;
}

absl::Status ComparisonLoader::LoadBaseline(const Base& base,
                                            const SeriesNames& names,
                                            analysis::ComparisonInput& input) {
  Baseline baseline = ChooseBaseline(store_.index().runs(), base.past,
                                     input.head.timeline, names);
  ASSIGN_OR_RETURN(
      std::vector<SeriesObservations> older,
      store_.LoadObservations(baseline.older, baseline.rare_series, 0));
  ASSIGN_OR_RETURN(std::vector<SeriesObservations> stored,
                   store_.LoadObservations(baseline.recent, baseline.series,
                                           analysis::kSampledCommits));
  if (!baseline.older.runs.empty()) {
    for (SeriesObservations& one : stored) {
      for (model::Observation& seen : one.observations) {
        seen.run += static_cast<int>(baseline.older.runs.size());
      }
    }
    std::ranges::move(older, std::back_inserter(stored));
  }
  model::Timeline timeline = std::move(baseline.older);
  model::Append(std::move(baseline.recent), timeline);
  RETURN_IF_ERROR(LoadHeaders(timeline));
  const int first_sampled =
      static_cast<int>(timeline.commits.size()) - analysis::kSampledCommits;
  input.baseline = names.Assemble(std::move(timeline), std::move(stored));
  if (RunsWithFailures(input.head, 1).empty()) return absl::OkStatus();
  return LoadTrials(input.baseline, first_sampled, /*all=*/false);
}

absl::Status ComparisonLoader::LoadOtherPullRequests(
    const SeriesNames& names, analysis::ComparisonInput& input) {
  constexpr size_t kMostRuns = 20;
  const Index& index = store_.index();
  const v1::Run& head = *input.head.timeline.runs.back().run;
  if (!head.has_pull_request() || RunsWithFailures(input.head, 1).empty()) {
    return absl::OkStatus();
  }
  model::Timeline others =
      index.MakeRepeats(index.RowsWhere([&](const RunEntry& entry) {
        const v1::PullRequest& other = entry.run->pull_request();
        return entry.run->has_pull_request() && !entry.run->has_exclusion() &&
               entry.run->environment() == head.environment() &&
               other.number() != head.pull_request().number() &&
               index.BranchOrDefault(other.target_branch()) ==
                   input.base_branch;
      }));
  others.runs.erase(others.runs.begin(),
                    others.runs.end() - static_cast<int>(std::min(
                                            others.runs.size(), kMostRuns)));
  ASSIGN_OR_RETURN(input.other_pull_requests,
                   LoadRepeats(std::move(others), names, 0));
  return LoadTrials(input.other_pull_requests, 0, /*all=*/false);
}

absl::StatusOr<model::History> ComparisonLoader::LoadRepeats(
    model::Timeline repeats, const SeriesNames& names, int sampled_commits) {
  ASSIGN_OR_RETURN(std::vector<SeriesObservations> stored,
                   store_.LoadObservations(
                       repeats, SeriesOf(store_.index().runs(), repeats.runs),
                       sampled_commits));
  return names.Assemble(std::move(repeats), std::move(stored));
}

absl::Status ComparisonLoader::LoadHeaders(model::Timeline& timeline) {
  ASSIGN_OR_RETURN(headers_.emplace_back(), store_.LoadHeaders(timeline));
  return absl::OkStatus();
}

absl::Status ComparisonLoader::LoadTrials(model::History& history,
                                          int first_commit, bool all) {
  for (const int index : RunsWithFailures(history, all ? 0 : 2)) {
    model::TimelineRun& entry = history.timeline.runs[index];
    if (entry.commit < first_commit) continue;
    ASSIGN_OR_RETURN(whole_runs_.emplace_back(), store_.LoadRun(entry.row));
    entry.run = &whole_runs_.back();
  }
  return absl::OkStatus();
}

}  // namespace benchwatch::query
