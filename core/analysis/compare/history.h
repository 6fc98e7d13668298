// Converts the series that have a history to the input of
// core/stats/gate/gate.h, and writes the gate's results to their rows.
#ifndef CORE_ANALYSIS_COMPARE_HISTORY_H_
#define CORE_ANALYSIS_COMPARE_HISTORY_H_

#include <vector>

#include "absl/types/span.h"
#include "benchwatch/v1/comparison.pb.h"
#include "core/analysis/compare/compare.h"
#include "core/analysis/compare/pair.h"
#include "core/analysis/compare/precision.h"
#include "core/stats/gate/gate.h"

namespace benchwatch::analysis::comparison {

struct ScaledPair {
  const Pair* pair;
  Scale scale;
};

// Fills in the pairs' rows, and returns a row for each suite that is large
// enough. Each pair has at least two runs on the base.
std::vector<v1::SuiteRow> JudgeByHistory(const ComparisonInput& input,
                                         absl::Span<const ScaledPair> pairs,
                                         const Ticks& ticks,
                                         stats::GateOptions options);

}  // namespace benchwatch::analysis::comparison

#endif  // CORE_ANALYSIS_COMPARE_HISTORY_H_
