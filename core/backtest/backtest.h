// Replays a history through the gate, to show how often it would have been
// wrong and what it would have caught.
//
//  1. Choose the commits, and the runs that make up their heads (plan.h).
//  2. Find the benchmarks that kept their level across each (levels.h).
//  3. Judge each head as it is, and with slowdowns planted in it (replay.h,
//     planting.h). Every verdict comes from analysis::Compare.
//  4. Add up the outcomes (figures.h), and say for each benchmark what can be
//     caught in it (sensitivity.h).
#ifndef CORE_BACKTEST_BACKTEST_H_
#define CORE_BACKTEST_BACKTEST_H_

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "benchwatch/v1/backtest.pb.h"
#include "core/query/run_store.h"

namespace benchwatch::backtest {

struct Options {
  // Empty for the default branch.
  std::string branch;
  // Empty for all, which are then judged together, as in a pull request.
  std::string environment;
  // At most this many of the newest commits are replayed.
  int commits = 300;
  // The fixed thresholds to compare the gate with.
  std::vector<double> thresholds = {0.05, 0.1, 0.25, 0.5, 1};
  // Hears what share is done, from one thread at a time.
  std::function<void(double)> on_progress = [](double /*share*/) {};
};

// How many of a branch's newest commits a backtest reads of each series.
int CommitsNeeded(const Options& options);

// `store` must be thread-safe. The answer has no name, and depends only on the
// store's runs and policy. Fails if the history is too short, or if it has no
// unchanged commit with a benchmark that gates.
absl::StatusOr<v1::HistoryBacktest> Replay(query::RunStore& store,
                                           const Options& options);

// Adds the pooled figures and the assumptions to those of the histories.
v1::Backtest Pool(std::vector<v1::HistoryBacktest> histories);

}  // namespace benchwatch::backtest

#endif  // CORE_BACKTEST_BACKTEST_H_
