// The answer to ListProjects.
#ifndef SERVICES_INGESTION_PROJECTS_H_
#define SERVICES_INGESTION_PROJECTS_H_

#include "absl/status/status.h"
#include "benchwatch/v1/ingestion.pb.h"
#include "services/runtime/caller.h"
#include "storage/database/database.h"

namespace benchwatch::ingestion {

absl::Status ListProjects(storage::Database& database,
                          const runtime::Caller& caller,
                          const v1::ListProjectsRequest& request,
                          v1::ListProjectsResponse* response);

}  // namespace benchwatch::ingestion

#endif  // SERVICES_INGESTION_PROJECTS_H_
