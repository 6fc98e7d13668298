#include "services/ingestion/upload.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "benchwatch/v1/statistics.pb.h"
#include "core/model/normalize.h"
#include "core/model/reason.h"
#include "core/model/request_id.h"
#include "core/model/times.h"
#include "core/model/validate.h"
#include "services/runtime/log.h"
#include "services/runtime/topics.h"
#include "storage/outbox.h"
#include "storage/runs.h"

namespace benchwatch::ingestion {
namespace {

constexpr size_t kMaxUploadBytes = size_t{512} << 20;
constexpr size_t kMaxWarningsShown = 20;

absl::Status PrepareRun(v1::Run& run, v1::Receipt& receipt) {
  RETURN_IF_ERROR(model::ValidateRun(run));
  std::vector<std::string> warnings = model::NormalizeRun(&run);
  if (run.measurements().empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("no measurement is left: ", warnings.front()));
  }
  if (const size_t count = warnings.size(); count > kMaxWarningsShown) {
    warnings.resize(kMaxWarningsShown);
    warnings.push_back(absl::StrCat("and ", count - warnings.size(), " more"));
  }
  receipt.mutable_warnings()->Assign(warnings.begin(), warnings.end());
  receipt.set_measurement_count(run.measurements_size());
  if (!run.has_start_time()) {
    *run.mutable_start_time() = model::ToProto(absl::Now());
  }
  return absl::OkStatus();
}

absl::Status PrepareRuns(model::Runs& runs, v1::UploadRunsResponse& response) {
  if (runs.empty()) return absl::InvalidArgumentError("the upload has no run");
  for (v1::Run& run : runs) {
    const absl::Status status = PrepareRun(run, *response.add_receipts());
    if (status.ok()) continue;
    return model::WithReason(
        runs.size() == 1
            ? status
            : At(absl::StrCat("run ", response.receipts_size()), status),
        "INVALID_RUN");
  }
  model::AssignRequestIds(&runs);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Upload> ReceiveUpload(
    absl::FunctionRef<bool(v1::UploadRunsRequest*)> read) {
  Upload upload;
  size_t bytes = 0;
  int measurements = 0;
  bool complete = false;
  for (v1::UploadRunsRequest part; read(&part); part.Clear()) {
    bytes += part.ByteSizeLong();
    measurements += part.run().measurements_size() + part.measurements_size();
    if (upload.runs.empty()) upload.project = part.project();
    if (part.has_run()) *upload.runs.Add() = std::move(*part.mutable_run());
    if (upload.runs.empty()) {
      return absl::InvalidArgumentError("the first part must begin a run");
    }
    if (bytes > kMaxUploadBytes ||
        std::max(measurements, upload.runs.size()) > model::kMaxMeasurements) {
      return model::WithReason(
          absl::InvalidArgumentError(absl::StrCat(
              "an upload holds at most ", model::kMaxMeasurements,
              " measurements and ", kMaxUploadBytes >> 20, " MiB")),
          "UPLOAD_TOO_LARGE");
    }
    for (v1::Measurement& measurement : *part.mutable_measurements()) {
      *upload.runs.rbegin()->add_measurements() = std::move(measurement);
    }
    complete = part.complete();
  }
  if (complete) return upload;
  return model::WithReason(
      absl::InvalidArgumentError(
          "the upload ended without a part marked complete; nothing is stored"),
      "UPLOAD_INCOMPLETE");
}

absl::Status StoreUpload(runtime::Runtime& runtime,
                         const runtime::Caller& caller, Upload& upload,
                         v1::UploadRunsResponse* response) {
  RETURN_IF_ERROR(model::ValidateProjectName(upload.project));
  RETURN_IF_ERROR(PrepareRuns(upload.runs, *response));
  for (const v1::Run& run : upload.runs) {
    RETURN_IF_ERROR(runtime::RequireEnvironment(caller, run.environment()));
  }
  std::vector<bool> is_new;
  RETURN_IF_ERROR(runtime.database.Write(
      [&](storage::Transaction& transaction) -> absl::Status {
        ASSIGN_OR_RETURN(
            const storage::Project project,
            storage::FindOrCreateProject(transaction, upload.project));
        ASSIGN_OR_RETURN(
            is_new, storage::StoreRuns(transaction, project, &upload.runs));
        if (!absl::c_linear_search(is_new, true)) return absl::OkStatus();
        v1::AnalyzeRunsRequest task;
        task.set_project(project.name);
        return storage::Enqueue(transaction, project.id,
                                {runtime::kAnalyzeTopic}, project.name, task);
      }));
  runtime.relay.Wake(runtime::kAnalyzeTopic);

  for (int i = 0; i < upload.runs.size(); ++i) {
    v1::Receipt& receipt = *response->mutable_receipts(i);
    receipt.set_run_id(upload.runs[i].id());
    receipt.set_request_id(upload.runs[i].request_id());
    receipt.set_duplicate(!is_new[i]);
    if (is_new[i]) runtime.metrics.CountStoredRun(receipt.measurement_count());
  }
  runtime::Log(runtime::Severity::kInfo, "runs stored",
               {{"project", upload.project},
                {"new", absl::c_count(is_new, true)},
                {"known", absl::c_count(is_new, false)},
                {"first_run", upload.runs[0].id()}});
  return absl::OkStatus();
}

}  // namespace benchwatch::ingestion
