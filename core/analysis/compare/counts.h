// Judges counts of instructions. Their noise is far below that of times, and
// has nothing to do with the machine's load, so the trials of the base and the
// head say all about it. The test is Student's, with pooled variance.
#ifndef CORE_ANALYSIS_COMPARE_COUNTS_H_
#define CORE_ANALYSIS_COMPARE_COUNTS_H_

#include <vector>

#include "benchwatch/v1/comparison.pb.h"
#include "core/analysis/compare/pair.h"
#include "core/stats/numerics/distributions.h"
#include "core/stats/significance/sequential.h"

namespace benchwatch::analysis::comparison {

// Row.method of the rows that are decided here.
inline constexpr char kByCounts[] = "counts";

// Fills in the pair's row, from the head and the newest commit of the base.
// `share` is the row's part of the report's false-alarm limit.
void JudgeCounts(const Pair& pair, const Scale& scale, double share,
                 stats::StudentTable& student);

// The same test for paired trials. Neither side is empty.
stats::SequentialResult JudgePairedCounts(
    std::vector<double> base, std::vector<double> head,
    const stats::SequentialLimits& limits);

// Says once what counts cannot see, if the report has any.
void NoteLimitsOfCounts(v1::Comparison& report);

}  // namespace benchwatch::analysis::comparison

#endif  // CORE_ANALYSIS_COMPARE_COUNTS_H_
