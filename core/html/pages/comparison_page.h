// A head against its baseline.
#ifndef CORE_HTML_PAGES_COMPARISON_PAGE_H_
#define CORE_HTML_PAGES_COMPARISON_PAGE_H_

#include <string>

#include "benchwatch/v1/comparison.pb.h"
#include "core/html/site.h"
#include "core/model/history.h"

namespace benchwatch::html {

// What only a served page has.
struct ServedComparison {
  // False if the address chose an environment, a run or another base.
  bool whole = true;
  // Those of the head, the excluded too.
  model::Runs runs;
};

// Lists at most `most_rows` of the rows that a short report folds away. It
// draws the distributions of the worst rows, where their sides have values.
std::string ComparisonPage(Site site, const v1::Comparison& comparison,
                           size_t most_rows,
                           const ServedComparison& served = {});

}  // namespace benchwatch::html

#endif  // CORE_HTML_PAGES_COMPARISON_PAGE_H_
