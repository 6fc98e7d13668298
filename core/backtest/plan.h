// Which commits a backtest replays, and which runs make up their heads.
#ifndef CORE_BACKTEST_PLAN_H_
#define CORE_BACKTEST_PLAN_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/model/history.h"
#include "core/query/index.h"

namespace benchwatch::backtest {

// A commit in one environment.
struct TimelinePlace {
  const model::Timeline* timeline = nullptr;
  // An index into its commits.
  int commit = 0;
};

struct PlannedCommit {
  // Counts the replayed commits from 0, oldest first.
  int number = 0;
  // Its place among the branch's first parents.
  int position = 0;
  // One for each environment that measured it.
  std::vector<TimelinePlace> places;
  // The rounds of Method::rounds that fall to it.
  std::vector<int> rounds;
};

// The newest `most` commits that have enough commits before and after them.
// They point into `branch`. An empty `environment` means all.
absl::StatusOr<std::vector<PlannedCommit>> PlanCommits(
    const query::BranchHistory& branch, absl::string_view environment,
    int most);

// The runs that measure a commit once: one for each of its jobs and shards.
using Attempt = std::vector<model::TimelineRun>;

// A commit's first attempt, and then its reruns.
std::vector<Attempt> AttemptsAt(absl::Span<const query::RunEntry> entries,
                                const TimelinePlace& place);

// A head of `count` attempts: the commit's own, and then the next commits'.
model::Timeline MakeHead(absl::Span<const query::RunEntry> entries,
                         const TimelinePlace& place, int count);

// The attempt as a timeline of one commit, the one at `place`.
model::Timeline AsTimeline(const TimelinePlace& place, Attempt attempt);

}  // namespace benchwatch::backtest

#endif  // CORE_BACKTEST_PLAN_H_
