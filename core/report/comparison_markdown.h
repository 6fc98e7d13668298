// A comparison as Markdown, for a comment, a step summary or release notes.
#ifndef CORE_REPORT_COMPARISON_MARKDOWN_H_
#define CORE_REPORT_COMPARISON_MARKDOWN_H_

#include <cstddef>
#include <string>

#include "benchwatch/v1/comparison.pb.h"
#include "core/report/forge_links.h"

namespace benchwatch::report {

// Narrow enough for a forge's column, and with a legend of its marks. At most
// `max_bytes` long: the least important rows go first, and the report
// says how many. Empty if not even the verdict fits.
std::string ComparisonMarkdown(const v1::Comparison& comparison,
                               size_t max_bytes, const ForgeLinks& links = {});

}  // namespace benchwatch::report

#endif  // CORE_REPORT_COMPARISON_MARKDOWN_H_
