// Counts what the gate, or a fixed threshold, made of a commit.
#ifndef CORE_BACKTEST_FIGURES_H_
#define CORE_BACKTEST_FIGURES_H_

#include <optional>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "benchwatch/v1/backtest.pb.h"
#include "benchwatch/v1/comparison.pb.h"

namespace benchwatch::backtest {

// Counts one unchanged commit, under the rule that `outcomes` names.
// `unchanged` holds the keys of the series that kept their level; null means
// all. Returns regression for a false alarm, else suspect or unchanged.
v1::Verdict CountCleanReport(const v1::Comparison& report,
                             const absl::flat_hash_set<std::string>* unchanged,
                             v1::BacktestOutcomes& outcomes);

// Counts the row of a benchmark that was slowed by `size`.
void CountPlantedRow(const v1::Row& row, double size,
                     v1::BacktestOutcomes& outcomes);

// Adds the counts, and sets the rates of `sum`. Both must be of the same
// thresholds, or have none.
void AddFigures(const v1::BacktestFigures& more, v1::BacktestFigures& sum);

// How much worse the head is than the previous commit, as a share of the better
// of the two: 1 for twice the time, or for half the rate. Unset unless the row
// has both values and a direction.
std::optional<double> SlowdownFromPrevious(const v1::Row& row);

}  // namespace benchwatch::backtest

#endif  // CORE_BACKTEST_FIGURES_H_
