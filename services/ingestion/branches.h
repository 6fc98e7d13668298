// The answer to ListBranches.
#ifndef SERVICES_INGESTION_BRANCHES_H_
#define SERVICES_INGESTION_BRANCHES_H_

#include "absl/status/status.h"
#include "benchwatch/v1/ingestion.pb.h"
#include "storage/database.h"

namespace benchwatch::ingestion {

absl::Status ListBranches(storage::Database& database,
                          const v1::ListBranchesRequest& request,
                          v1::ListBranchesResponse* response);

}  // namespace benchwatch::ingestion

#endif  // SERVICES_INGESTION_BRANCHES_H_
