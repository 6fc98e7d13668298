// Streams the runs of a ranking or a matrix.
#ifndef SERVICES_INGESTION_SELECT_RUNS_H_
#define SERVICES_INGESTION_SELECT_RUNS_H_

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "benchwatch/v1/ingestion.pb.h"
#include "storage/database/database.h"

namespace benchwatch::ingestion {

// Sends a part, or returns false if the caller has gone. The part's runs are
// unknown fields, which go out as they are: it is only good for serialising.
using SendSelection = absl::FunctionRef<bool(const v1::SelectRunsResponse&)>;

// Does what the method of its name does.
absl::Status SelectRuns(storage::Database& database,
                        const v1::SelectRunsRequest& request,
                        SendSelection send);

}  // namespace benchwatch::ingestion

#endif  // SERVICES_INGESTION_SELECT_RUNS_H_
