// The sentences that stand below a comparison's table.
#ifndef CORE_REPORT_COMPARISON_NOTES_H_
#define CORE_REPORT_COMPARISON_NOTES_H_

#include <string>
#include <vector>

#include "benchwatch/v1/comparison.pb.h"
#include "core/report/text.h"

namespace benchwatch::report {

// A row's footnote: its reason, its failures by kind, and its rule.
std::string ExplainRow(const v1::Row& row);
std::string ExplainRow(const v1::SuiteRow& row);

// What to rerun, what is won back, what people decided, what is still to
// report, and the limits of the report.
std::vector<Text> ComparisonNotes(const v1::Comparison& comparison);

}  // namespace benchwatch::report

#endif  // CORE_REPORT_COMPARISON_NOTES_H_
