// Judges one commit of a branch against an earlier one, as two releases, by
// their levels. One run of each would say as much about its machine as about
// its code, and the commits around them were measured too.
#ifndef CORE_QUERY_LEVELS_H_
#define CORE_QUERY_LEVELS_H_

#include <string>

#include "absl/status/status.h"
#include "benchwatch/v1/comparison.pb.h"
#include "core/analysis/compare/compare.h"
#include "core/query/run_store.h"

namespace benchwatch::query {

// `report` compares the runs of its head with the history up to `base`. This
// judges again each row that rests on noisy values and has a level at both
// commits. Other rows, such as failures and exact sizes, stay as they are.
absl::Status JudgeByLevels(RunStore& store, const std::string& base,
                           const analysis::CompareOptions& options,
                           v1::Comparison& report);

}  // namespace benchwatch::query

#endif  // CORE_QUERY_LEVELS_H_
