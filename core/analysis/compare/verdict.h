// From rows to a report's verdict.
#ifndef CORE_ANALYSIS_COMPARE_VERDICT_H_
#define CORE_ANALYSIS_COMPARE_VERDICT_H_

#include "benchwatch/v1/comparison.pb.h"

namespace benchwatch::analysis::comparison {

// Sorts the rows, worst first, and sets the report's verdict. Auxiliary rows
// count towards it only if there are no other rows.
void SetOverallVerdict(v1::Comparison& report);

}  // namespace benchwatch::analysis::comparison

#endif  // CORE_ANALYSIS_COMPARE_VERDICT_H_
