// A head against its baseline.
#ifndef CORE_HTML_PAGES_COMPARISON_PAGE_H_
#define CORE_HTML_PAGES_COMPARISON_PAGE_H_

#include <string>

#include "benchwatch/v1/comparison.pb.h"
#include "core/html/site.h"

namespace benchwatch::html {

// Lists at most `most_rows` of the rows that a short report folds away. It
// draws the distributions of the worst rows, where their sides have values.
std::string ComparisonPage(Site site, const v1::Comparison& comparison,
                           size_t most_rows);

}  // namespace benchwatch::html

#endif  // CORE_HTML_PAGES_COMPARISON_PAGE_H_
