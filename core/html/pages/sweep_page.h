// The newest values of a branch's series, as sweeps.
#ifndef CORE_HTML_PAGES_SWEEP_PAGE_H_
#define CORE_HTML_PAGES_SWEEP_PAGE_H_

#include <string>

#include "benchwatch/v1/ingestion.pb.h"
#include "core/html/markup.h"
#include "core/html/site.h"

namespace benchwatch::html {

// SweepSection of each series' last point.
Html NewestSweeps(const Site& site, const v1::ListHistoriesResponse& list,
                  size_t most_plots);

// `list` holds the series of one sweep, and must not be empty.
std::string SweepPage(const Site& site, const v1::ListHistoriesResponse& list);

}  // namespace benchwatch::html

#endif  // CORE_HTML_PAGES_SWEEP_PAGE_H_
