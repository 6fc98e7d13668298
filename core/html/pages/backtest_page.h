// A backtest, with plots of its false alarms and of what they buy.
#ifndef CORE_HTML_PAGES_BACKTEST_PAGE_H_
#define CORE_HTML_PAGES_BACKTEST_PAGE_H_

#include <cstddef>
#include <string>

#include "benchwatch/v1/backtest.pb.h"
#include "core/html/site.h"

namespace benchwatch::html {

// Lists at most `most` benchmarks of each history.
std::string BacktestPage(const Site& site, const v1::Backtest& backtest,
                         size_t most);

}  // namespace benchwatch::html

#endif  // CORE_HTML_PAGES_BACKTEST_PAGE_H_
