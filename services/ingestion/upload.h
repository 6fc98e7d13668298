// Runs on their way in.
#ifndef SERVICES_INGESTION_UPLOAD_H_
#define SERVICES_INGESTION_UPLOAD_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "benchwatch/v1/ingestion.pb.h"
#include "core/model/history.h"
#include "services/runtime/runtime.h"

namespace benchwatch::ingestion {

struct Upload {
  std::string project;
  model::Runs runs;
};

// Joins the parts that `read` gives until it returns false. It refuses an
// upload as soon as it is too large, and one that ends before it is complete.
absl::StatusOr<Upload> ReceiveUpload(
    absl::FunctionRef<bool(v1::UploadRunsRequest*)> read);

// Validates and normalises the runs, and stores all or none, together with the
// task of analysing them.
absl::Status StoreUpload(runtime::Runtime& runtime,
                         const runtime::Caller& caller, Upload& upload,
                         v1::UploadRunsResponse* response);

}  // namespace benchwatch::ingestion

#endif  // SERVICES_INGESTION_UPLOAD_H_
