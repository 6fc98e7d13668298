// Runs on their way in.
#ifndef SERVICES_INGESTION_UPLOAD_H_
#define SERVICES_INGESTION_UPLOAD_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "benchwatch/v1/ingestion.pb.h"
#include "services/ingestion/incoming_run.h"
#include "services/runtime/runtime.h"
#include "storage/database/memory_budget.h"
#include "storage/runs/new_run.h"

namespace benchwatch::ingestion {

// The runs of one call, and the memory that they take.
class Upload {
 public:
  // Fills in the next part, or returns false at the end.
  using ReadPart = absl::FunctionRef<bool(v1::UploadRunsRequest*)>;

  explicit Upload(storage::MemoryBudget& budget) : memory_(budget) {}

  // Joins the parts, and reads on only while the budget has room. It refuses an
  // upload as soon as it is too large, and one that ends before it is complete.
  absl::Status Receive(ReadPart read);

  // Stores all of the runs or none, together with the task of analysing them.
  absl::Status Store(runtime::Runtime& runtime, const runtime::Caller& caller,
                     v1::UploadRunsResponse* response);

 private:
  absl::Status Count(const v1::UploadRunsRequest& part);
  void Join(v1::UploadRunsRequest& part);
  // Moves the open run, if there is one, to `runs_`.
  void CloseRun();

  // First, so that the memory is free by the time it is given back.
  storage::MemoryBudget::Share memory_;
  std::optional<IncomingRun> open_;
  std::vector<storage::NewRun> runs_;
  // A receipt for each of `runs_`.
  v1::UploadRunsResponse receipts_;
  // What is wrong with the run that would follow `runs_`.
  absl::Status fault_;
  int64_t run_count_ = 0;
  std::string project_;
  bool more_follows_ = false;
  int64_t bytes_ = 0;
  int64_t measurements_ = 0;
  int64_t trials_ = 0;
};

}  // namespace benchwatch::ingestion

#endif  // SERVICES_INGESTION_UPLOAD_H_
