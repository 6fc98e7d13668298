// What the pages of a series and of an incident both show of findings.
#ifndef CORE_HTML_PAGES_FINDING_PARTS_H_
#define CORE_HTML_PAGES_FINDING_PARTS_H_

#include <vector>

#include "benchwatch/v1/finding.pb.h"
#include "benchwatch/v1/series.pb.h"
#include "core/html/markup.h"
#include "core/html/site.h"
#include "core/report/page.h"

namespace benchwatch::html {

// report::MakeFindingTable, with a heading for each column.
report::Table MakeHeadedFindingTable(std::vector<report::Column> leading);

// The distributions on the two sides of a step or of a change of spread, which
// lies just before the point `at`. Nothing for any other kind. They are of
// trials where the points have them.
Html PlotBeforeAndAfter(const Site& site, const v1::Series& series,
                        const v1::Finding& finding, int at);

}  // namespace benchwatch::html

#endif  // CORE_HTML_PAGES_FINDING_PARTS_H_
