// All that a backtest does with one commit.
#ifndef CORE_BACKTEST_REPLAY_H_
#define CORE_BACKTEST_REPLAY_H_

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "benchwatch/v1/backtest.pb.h"
#include "core/backtest/plan.h"
#include "core/backtest/sensitivity.h"
#include "core/query/run_store.h"

namespace benchwatch::backtest {

struct CommitOutcome {
  v1::ReplayedCommit commit;
  // Without rates.
  v1::BacktestFigures figures;
  std::vector<BenchmarkAtCommit> benchmarks;
};

absl::StatusOr<CommitOutcome> ReplayCommit(
    query::RunStore& store,
    const std::shared_ptr<const query::BranchHistory>& branch,
    const PlannedCommit& commit, absl::Span<const double> thresholds);

}  // namespace benchwatch::backtest

#endif  // CORE_BACKTEST_REPLAY_H_
