// Picks the runs that a ranking or a matrix describes.
#ifndef CORE_QUERY_SELECTION_H_
#define CORE_QUERY_SELECTION_H_

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "benchwatch/v1/ingestion.pb.h"
#include "core/query/run_store.h"

namespace benchwatch::query {

// The runs that the request describes, with their measurements and their own
// commits. It is an error if there are none.
absl::StatusOr<v1::SelectRunsResponse> SelectRuns(
    RunStore& store, const v1::SelectRunsRequest& request);

// The same with the runs as `load` gives them, one for each of the index's rows
// that it is asked for. It is called once.
using RunLoader =
    absl::FunctionRef<absl::StatusOr<model::Runs>(absl::Span<const int> rows)>;
absl::StatusOr<v1::SelectRunsResponse> SelectRuns(
    RunStore& store, const v1::SelectRunsRequest& request, RunLoader load);

// The same for files that form no history: all runs of the request's
// environment, whatever their commits.
absl::StatusOr<v1::SelectRunsResponse> SelectAllRuns(
    RunStore& store, const v1::SelectRunsRequest& request);

// The run with its measurements, and with its own commit as its ancestry.
absl::StatusOr<v1::Run> LoadWholeRun(RunStore& store, int row);

// Gives the measurements of a matrix's legs the parameter that SeriesNames
// would.
void SeparateLegs(model::Runs& runs);

}  // namespace benchwatch::query

#endif  // CORE_QUERY_SELECTION_H_
