// Judges the series that have values on both sides, each by the best method
// that its data allows.
#ifndef CORE_ANALYSIS_COMPARE_VALUES_H_
#define CORE_ANALYSIS_COMPARE_VALUES_H_

#include <vector>

#include "absl/types/span.h"
#include "benchwatch/v1/comparison.pb.h"
#include "core/analysis/compare/compare.h"
#include "core/analysis/compare/pair.h"

namespace benchwatch::analysis::comparison {

// The values of Row::method.
inline constexpr char kByHistory[] = "history";
inline constexpr char kByTrials[] = "trials";
inline constexpr char kBySamples[] = "samples";
inline constexpr char kByExactValue[] = "exact";
inline constexpr char kByStatus[] = "status";

// If each side has just one number, which allows no test, fills in the row and
// returns true.
bool JudgeIfSingleValues(const Pair& pair);

// Fills in the other pairs' rows, and returns the comparison's suite rows.
// `share` is the comparison's part of the report's false-alarm limit.
std::vector<v1::SuiteRow> JudgeValues(const ComparisonInput& input,
                                      absl::Span<const Pair> pairs,
                                      double share,
                                      const CompareOptions& options);

}  // namespace benchwatch::analysis::comparison

#endif  // CORE_ANALYSIS_COMPARE_VALUES_H_
