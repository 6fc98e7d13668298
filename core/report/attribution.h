// The sentences that say where a slowdown's time went.
#ifndef CORE_REPORT_ATTRIBUTION_H_
#define CORE_REPORT_ATTRIBUTION_H_

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "benchwatch/v1/comparison.pb.h"
#include "core/report/page.h"

namespace benchwatch::report {

// Makes a function's name into code in the output's own notation.
using CodeStyle = absl::FunctionRef<std::string(absl::string_view name)>;

// A sentence for each of the top three functions: "84% of the added 12 ms is in
// `Tokenizer::Copy`, called from `Parse`." If there is none, one that says so.
// All but what `code` returns is plain words, which need no escaping.
std::vector<std::string> DescribeAttribution(const v1::Attribution& attribution,
                                             CodeStyle code);

// The rows whose attributions a report shows, in order: one for each benchmark,
// and of those that share a whole run's profile only the first.
std::vector<const v1::Row*> AttributedRows(const v1::Comparison& comparison,
                                           size_t most);

// The section "Where the time went". Adds nothing if no row has an attribution.
void RenderAttributions(const v1::Comparison& comparison, Page& page);

// The sentences alone.
void RenderAttribution(const v1::Attribution& attribution, int indent,
                       Page& page);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_ATTRIBUTION_H_
