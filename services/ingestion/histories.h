// The answer to ListHistories.
#ifndef SERVICES_INGESTION_HISTORIES_H_
#define SERVICES_INGESTION_HISTORIES_H_

#include "absl/status/status.h"
#include "benchwatch/v1/ingestion.pb.h"
#include "storage/database.h"

namespace benchwatch::ingestion {

absl::Status ListHistories(storage::Database& database,
                           const v1::ListHistoriesRequest& request,
                           v1::ListHistoriesResponse* response);

}  // namespace benchwatch::ingestion

#endif  // SERVICES_INGESTION_HISTORIES_H_
