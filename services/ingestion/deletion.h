// Deletes runs, series, environments and projects, from all that holds them.
#ifndef SERVICES_INGESTION_DELETION_H_
#define SERVICES_INGESTION_DELETION_H_

#include "absl/status/statusor.h"
#include "benchwatch/v1/curation.pb.h"
#include "services/runtime/runtime.h"

namespace benchwatch::ingestion {

// As the RPC of that name.
absl::StatusOr<v1::DeleteDataResponse> DeleteData(
    runtime::Runtime& runtime, const v1::DeleteDataRequest& request);

}  // namespace benchwatch::ingestion

#endif  // SERVICES_INGESTION_DELETION_H_
