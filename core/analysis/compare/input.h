// Makes and judges the rows of one environment: stages 1 to 5 of compare.h.
#ifndef CORE_ANALYSIS_COMPARE_INPUT_H_
#define CORE_ANALYSIS_COMPARE_INPUT_H_

#include "benchwatch/v1/comparison.pb.h"
#include "core/analysis/compare/compare.h"

namespace benchwatch::analysis::comparison {

// Appends the input's rows and suite rows, and counts its pending shards.
// `share` is its part of the report's false-alarm limit, with all shards in.
void JudgeInput(const ComparisonInput& input, double share,
                const CompareOptions& options, v1::Comparison& report);

}  // namespace benchwatch::analysis::comparison

#endif  // CORE_ANALYSIS_COMPARE_INPUT_H_
