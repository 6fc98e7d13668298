// Runs on their way in.
#ifndef SERVICES_INGESTION_UPLOAD_H_
#define SERVICES_INGESTION_UPLOAD_H_

#include <cstdint>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "benchwatch/v1/ingestion.pb.h"
#include "core/model/history.h"
#include "google/protobuf/arena.h"
#include "services/runtime/runtime.h"
#include "storage/database/memory_budget.h"

namespace benchwatch::ingestion {

// The runs of one call, and the memory that they take.
class Upload {
 public:
  // Fills in the next part, or returns false at the end.
  using ReadPart = absl::FunctionRef<bool(v1::UploadRunsRequest*)>;

  explicit Upload(storage::MemoryBudget& budget);

  // Joins the parts, and reads on only while the budget has room. It refuses an
  // upload as soon as it is too large, and one that ends before it is complete.
  absl::Status Receive(ReadPart read);

  // Validates and normalises the runs, and stores all or none, together with
  // the task of analysing them.
  absl::Status Store(runtime::Runtime& runtime, const runtime::Caller& caller,
                     v1::UploadRunsResponse* response);

 private:
  absl::Status Count(const v1::UploadRunsRequest& part);
  // Takes over the contents of a part that is on the arena.
  absl::Status Join(v1::UploadRunsRequest& part);

  // Before the arena, so that the memory is free by the time it is given back.
  storage::MemoryBudget::Share memory_;
  google::protobuf::Arena arena_;
  model::Runs& runs_;
  std::string project_;
  bool more_follows_ = false;
  int64_t bytes_ = 0;
  int64_t measurements_ = 0;
  int64_t trials_ = 0;
};

}  // namespace benchwatch::ingestion

#endif  // SERVICES_INGESTION_UPLOAD_H_
