#include "services/ingestion/upload.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "core/model/reason.h"
#include "core/model/request_id.h"
#include "core/model/validate.h"
#include "services/ingestion/analysis_task.h"
#include "services/ingestion/job_guard.h"
#include "services/ingestion/name_warning.h"
#include "services/runtime/log.h"
#include "services/runtime/topics.h"
#include "storage/runs/runs.h"
#include "storage/runs/series.h"

namespace benchwatch::ingestion {
namespace {

constexpr int64_t kMaxUploadMebibytes = 256;
// A trial takes ten times as much in memory as on the wire.
constexpr int64_t kMaxUploadTrials = 2'500'000;

absl::Status RequireUploadWithin(int64_t count, int64_t limit,
                                 const char* what) {
  if (count <= limit) return absl::OkStatus();
  return model::WithReason(absl::InvalidArgumentError(absl::StrCat(
                               "an upload holds at most ", limit, " ", what,
                               "; nothing is stored. Split the results into "
                               "several uploads, for example with --shard")),
                           "UPLOAD_TOO_LARGE");
}

// Returns for each run whether it was new.
absl::StatusOr<std::vector<bool>> StoreAndQueue(
    storage::Transaction& transaction, const storage::Project& project,
    int64_t series_limit, const storage::DisputeSink& warn, bool more_follows,
    absl::Span<storage::NewRun> runs, int64_t& new_series) {
  ASSIGN_OR_RETURN(const int64_t before,
                   storage::LastSeriesId(transaction, project.id));
  ASSIGN_OR_RETURN(std::vector<bool> is_new,
                   storage::StoreNewRuns(transaction, project, runs, warn));
  if (!absl::c_linear_search(is_new, true)) return is_new;
  ASSIGN_OR_RETURN(const int64_t after,
                   storage::LastSeriesId(transaction, project.id));
  new_series = after - before;
  // Under a limit that was lowered, the known series can still be measured.
  int64_t count = 0;
  if (after > std::max(before, series_limit)) {
    ASSIGN_OR_RETURN(count, storage::CountSeries(transaction, project.id));
  }
  if (count > series_limit) {
    return model::WithReason(
        absl::ResourceExhaustedError(absl::StrCat(
            "the project would have ", count, " series, and the limit is ",
            series_limit,
            "; nothing is stored. If names or parameters change with every "
            "run, fix them and remove the old ones with `benchwatch delete "
            "series`. Otherwise ask the server's operator to raise "
            "limits.series_per_project")),
        "TOO_MANY_SERIES");
  }
  // An analysis after each batch of an import would read the same runs again.
  constexpr absl::Duration kWaitForNextBatch = absl::Seconds(5);
  RETURN_IF_ERROR(
      QueueAnalysis(transaction, project,
                    more_follows ? kWaitForNextBatch : absl::ZeroDuration()));
  return is_new;
}

}  // namespace

absl::Status Upload::Count(const v1::UploadRunsRequest& part) {
  // Even empty parts count, or there would be no end to them.
  bytes_ += static_cast<int64_t>(part.ByteSizeLong() + sizeof part);
  run_count_ += part.has_run();
  for (const auto* list : {&part.run().measurements(), &part.measurements()}) {
    measurements_ += list->size();
    for (const v1::Measurement& measurement : *list) {
      trials_ += measurement.trials_size() + measurement.base_trials_size();
    }
  }
  RETURN_IF_ERROR(RequireUploadWithin(measurements_, model::kMaxMeasurements,
                                      "measurements"));
  RETURN_IF_ERROR(
      RequireUploadWithin(run_count_, model::kMaxMeasurements, "runs"));
  RETURN_IF_ERROR(RequireUploadWithin(trials_, kMaxUploadTrials, "trials"));
  return RequireUploadWithin((bytes_ + (1 << 20) - 1) >> 20,
                             kMaxUploadMebibytes, "MiB");
}

void Upload::CloseRun() {
  if (open_ && fault_.ok()) {
    absl::StatusOr<storage::NewRun> run =
        std::move(*open_).Finish(*receipts_.add_receipts());
    fault_ = run.status();
    if (run.ok()) runs_.push_back(*std::move(run));
  }
  open_.reset();
}

void Upload::Join(v1::UploadRunsRequest& part) {
  if (!open_) {
    project_ = part.project();
    more_follows_ = part.more_follows();
  }
  if (part.has_run()) {
    CloseRun();
    open_.emplace(std::move(*part.mutable_run()));
  }
  for (v1::Measurement& measurement : *part.mutable_measurements()) {
    open_->Add(measurement);
  }
}

absl::Status Upload::Receive(ReadPart read) {
  // What a part of 1 MiB takes once it is parsed.
  constexpr int64_t kFirstPartBytes = 8 << 20;
  RETURN_IF_ERROR(memory_.Resize(kFirstPartBytes));
  bool complete = false;
  // Each part reuses the messages of the last. A second thread would gain
  // nothing: fetching them from another core's cache costs as much as joining.
  for (v1::UploadRunsRequest part; read(&part); part.Clear()) {
    RETURN_IF_ERROR(Count(part));
    if (run_count_ == 0) {
      return absl::InvalidArgumentError("the first part must begin a run");
    }
    // Enough for the runs as messages, as they are if a series comes twice.
    RETURN_IF_ERROR(memory_.Resize(2 * bytes_ + 2000 * run_count_ +
                                   400 * measurements_ + 100 * trials_));
    complete = part.complete();
    Join(part);
  }
  CloseRun();
  if (complete) return absl::OkStatus();
  return model::WithReason(
      absl::InvalidArgumentError(
          "the upload ended without a part marked complete; nothing is stored. "
          "Send it again, and mark its last part complete"),
      "UPLOAD_INCOMPLETE");
}

absl::Status Upload::Store(runtime::Runtime& runtime,
                           const runtime::Caller& caller,
                           v1::UploadRunsResponse* response) {
  RETURN_IF_ERROR(model::ValidateProjectName(project_));
  if (run_count_ == 0) {
    return absl::InvalidArgumentError(
        "the upload has no run; send at least one");
  }
  if (!fault_.ok()) {
    return model::WithReason(
        run_count_ == 1 ? fault_
                        : At(absl::StrCat("run ", runs_.size() + 1), fault_),
        "INVALID_RUN");
  }
  model::RequestIdMaker request_ids;
  JobGuard job_guard(runtime, caller);
  for (storage::NewRun& run : runs_) {
    v1::Run& header = run.header();
    RETURN_IF_ERROR(runtime::RequireEnvironment(caller, header.environment()));
    header.set_restricted(!caller.environment.empty());
    RETURN_IF_ERROR(job_guard.Admit(header));
    if (header.request_id().empty()) {
      header.set_request_id(request_ids.Next(run.ContentDigest()));
    }
  }
  std::vector<bool> is_new;
  int64_t new_series = 0;
  absl::flat_hash_map<const v1::Run*, std::string> disputes;
  const storage::DisputeSink warn = [&](const v1::Run& run,
                                        const std::string& warning) {
    disputes[&run] = warning;
  };
  RETURN_IF_ERROR(runtime.database.Write(
      [&](storage::Transaction& transaction) -> absl::Status {
        disputes.clear();
        ASSIGN_OR_RETURN(const storage::Project project,
                         storage::FindOrCreateProject(transaction, project_));
        ASSIGN_OR_RETURN(
            is_new,
            StoreAndQueue(transaction, project,
                          runtime.config.limits.series_per_project, warn,
                          more_follows_, absl::MakeSpan(runs_), new_series));
        return absl::OkStatus();
      }));
  runtime.relay.Wake(runtime::kAnalyzeTopic);

  *response = std::move(receipts_);
  for (int i = 0; i < std::ssize(runs_); ++i) {
    const v1::Run& header = runs_[i].header();
    v1::Receipt& receipt = *response->mutable_receipts(i);
    receipt.set_run_id(header.id());
    receipt.set_request_id(header.request_id());
    receipt.set_duplicate(!is_new[i]);
    if (const auto found = disputes.find(&header); found != disputes.end()) {
      receipt.add_warnings(found->second);
    }
    if (is_new[i]) runtime.metrics.CountStoredRun(receipt.measurement_count());
  }
  AddNameWarning(runtime.database, project_, new_series, *response);
  runtime::Log(runtime::Severity::kInfo, "runs stored",
               {{"project", project_},
                {"new", absl::c_count(is_new, true)},
                {"known", absl::c_count(is_new, false)},
                {"first_run", runs_[0].header().id()}});
  return absl::OkStatus();
}

}  // namespace benchwatch::ingestion
