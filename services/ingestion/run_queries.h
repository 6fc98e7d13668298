// The answers about single runs. The API documents each.
#ifndef SERVICES_INGESTION_RUN_QUERIES_H_
#define SERVICES_INGESTION_RUN_QUERIES_H_

#include "absl/status/status.h"
#include "benchwatch/v1/ingestion.pb.h"
#include "storage/database.h"

namespace benchwatch::ingestion {

absl::Status GetRun(storage::Database& database,
                    const v1::GetRunRequest& request, v1::Run* run);

absl::Status ListRuns(storage::Database& database,
                      const v1::ListRunsRequest& request,
                      v1::ListRunsResponse* response);

}  // namespace benchwatch::ingestion

#endif  // SERVICES_INGESTION_RUN_QUERIES_H_
