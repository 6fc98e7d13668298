#include "core/backtest/backtest.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/synchronization/mutex.h"
#include "core/backtest/figures.h"
#include "core/backtest/method.h"
#include "core/backtest/plan.h"
#include "core/backtest/replay.h"
#include "core/backtest/sensitivity.h"
#include "core/model/status_macros.h"
#include "core/stats/numerics/parallel.h"

namespace benchwatch::backtest {

int CommitsNeeded(const Options& options) {
  return static_cast<int>(std::min<int64_t>(
      std::numeric_limits<int>::max(),
      int64_t{options.commits} + kMethod.most_past + kMethod.later_commits()));
}

absl::StatusOr<v1::HistoryBacktest> Replay(query::RunStore& store,
                                           const Options& options) {
  RETURN_IF_ERROR(store.index().RequireBranch(options.branch));
  const std::shared_ptr<const query::BranchHistory> branch =
      store.index().Branch(options.branch);
  ASSIGN_OR_RETURN(const std::vector<PlannedCommit> plan,
                   PlanCommits(*branch, options.environment, options.commits));

  v1::HistoryBacktest history;
  for (size_t i = 0; i < plan.size(); ++i) history.add_commits();
  Sensitivities sensitivities;
  absl::Mutex mutex;
  std::vector<absl::Status> errors(plan.size());
  double done = 0;
  stats::RunInParallel(plan.size(), 0, [&](size_t i) {
    absl::StatusOr<CommitOutcome> outcome =
        ReplayCommit(store, branch, plan[i], options.thresholds);
    const absl::MutexLock lock(&mutex);
    options.on_progress(++done / static_cast<double>(plan.size()));
    errors[i] = outcome.status();
    if (!outcome.ok()) return;
    *history.mutable_commits(static_cast<int>(i)) = std::move(outcome->commit);
    AddFigures(outcome->figures, *history.mutable_figures());
    sensitivities.Add(plan[i].number, outcome->benchmarks);
  });
  for (const absl::Status& error : errors) RETURN_IF_ERROR(error);
  if (sensitivities.empty()) {
    return absl::InvalidArgumentError(
        "no benchmark gates and has results at earlier commits\nA benchmark "
        "gates if it has a direction, as from --unit s or --better lower, and "
        "the policy neither ignores it nor sets gate = false.");
  }
  if (history.figures().one_run().commit_count() == 0) {
    return absl::InvalidArgumentError(
        "none of the replayed commits counts as unchanged, as most benchmarks "
        "moved at each\nReplay more with --commits, or see what changed with "
        "`benchwatch detect`.");
  }
  sensitivities.Describe(store.index().policy(), history);
  return history;
}

v1::Backtest Pool(std::vector<v1::HistoryBacktest> histories) {
  v1::Backtest backtest;
  for (v1::HistoryBacktest& history : histories) {
    AddFigures(history.figures(), *backtest.mutable_pooled());
    *backtest.add_histories() = std::move(history);
  }
  backtest.add_assumptions(
      "Each commit is judged as a pull request would have been: against the "
      "commits before it, under today's policy.");
  backtest.add_assumptions(absl::StrFormat(
      "A benchmark counts as unchanged if its median over the %d commits "
      "before and over %d later ones differ by no more than its noise, or "
      "%g%%. A commit does if most of its benchmarks do, and only their rows "
      "count as false alarms. So a real slowdown that was undone at once "
      "counts as one.",
      kMethod.level_before, kMethod.level_after, 100 * kMethod.same_level));
  backtest.add_assumptions(
      "Three runs are the commit's own, filled up with those of the next "
      "commits. Real reruns may be more alike, if they share a machine.");
  backtest.add_assumptions(
      "A slowdown is planted by scaling one benchmark's values in the head. A "
      "fixed threshold compares the head's median with the previous commit.");
  return backtest;
}

}  // namespace benchwatch::backtest
