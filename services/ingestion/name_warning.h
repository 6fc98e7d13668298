// Tells an uploader whose benchmarks have other names in every run.
#ifndef SERVICES_INGESTION_NAME_WARNING_H_
#define SERVICES_INGESTION_NAME_WARNING_H_

#include <cstdint>
#include <string>

#include "benchwatch/v1/ingestion.pb.h"
#include "storage/database/database.h"

namespace benchwatch::ingestion {

// Adds query::WarnOfChangingNames to the last receipt of a stored upload, which
// created `new_series`. Most uploads create few, and cost nothing here.
void AddNameWarning(storage::Database& database, const std::string& project,
                    int64_t new_series, v1::UploadRunsResponse& response);

}  // namespace benchwatch::ingestion

#endif  // SERVICES_INGESTION_NAME_WARNING_H_
