// The verdict on runs that a store does not hold, such as a contributor's own.
#ifndef CORE_QUERY_COMPARE_RUNS_H_
#define CORE_QUERY_COMPARE_RUNS_H_

#include "absl/status/statusor.h"
#include "benchwatch/v1/statistics.pb.h"
#include "core/query/run_store.h"

namespace benchwatch::query {

// Does what the method of this name does. It checks the request's runs.
absl::StatusOr<v1::Comparison> CompareRuns(
    RunStore& store, const v1::CompareRunsRequest& request);

}  // namespace benchwatch::query

#endif  // CORE_QUERY_COMPARE_RUNS_H_
