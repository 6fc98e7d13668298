// What `backtest` says, in parts that the terminal and the HTML report share.
#ifndef CORE_REPORT_BACKTEST_VIEW_H_
#define CORE_REPORT_BACKTEST_VIEW_H_

#include <cstddef>
#include <string>
#include <vector>

#include "benchwatch/v1/backtest.pb.h"
#include "core/report/page.h"

namespace benchwatch::report {

// "3 of 240 unchanged commits would have been red (1.3%), and 20 suspect".
Text BacktestHeadline(const v1::Backtest& backtest);

// What was replayed.
std::string BacktestScope(const v1::Backtest& backtest);

// What the figures mean, in a sentence each.
std::vector<Text> BacktestConclusions(const v1::Backtest& backtest);

// A row for the gate and for each fixed threshold, with one run and three.
Table RulesTable(const v1::BacktestFigures& figures);

// A row for each history, and one for all together. No rows for just one.
Table HistoriesTable(const v1::Backtest& backtest);

// A row for each of the first `most` benchmarks.
Table SensitivityTable(const v1::HistoryBacktest& history, size_t most);

// How to read that table.
inline constexpr char kSensitivityCaption[] =
    "The smallest planted slowdown that was caught three times in four, the "
    "hardest benchmarks first:";

// All of these. Benchmarks are listed only for a single history.
void RenderBacktest(const v1::Backtest& backtest, size_t most_benchmarks,
                    Page& page);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_BACKTEST_VIEW_H_
