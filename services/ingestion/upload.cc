#include "services/ingestion/upload.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "core/model/normal_names.h"
#include "core/model/normalize.h"
#include "core/model/reason.h"
#include "core/model/request_id.h"
#include "core/model/times.h"
#include "core/model/validate.h"
#include "services/ingestion/analysis_task.h"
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
constexpr size_t kMaxWarningsShown = 20;

absl::Status PrepareRun(v1::Run& run, v1::Receipt& receipt) {
  model::NormalizeNames(&run);
  RETURN_IF_ERROR(model::ValidateRun(run));
  std::vector<std::string> warnings = model::NormalizeRun(&run);
  RETURN_IF_ERROR(model::ValidateTrialCounts(run));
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
  if (runs.empty()) {
    return absl::InvalidArgumentError(
        "the upload has no run; send at least one");
  }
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
    model::Runs& runs, int64_t& new_series) {
  ASSIGN_OR_RETURN(const int64_t before,
                   storage::LastSeriesId(transaction, project.id));
  ASSIGN_OR_RETURN(std::vector<bool> is_new,
                   storage::StoreRuns(transaction, project, &runs, warn));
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

google::protobuf::ArenaOptions UploadArenaOptions() {
  google::protobuf::ArenaOptions options;
  options.max_block_size = 64 << 10;
  return options;
}

}  // namespace

Upload::Upload(storage::MemoryBudget& budget)
    : memory_(budget),
      arena_(UploadArenaOptions()),
      runs_(*google::protobuf::Arena::CreateMessage<model::Runs>(&arena_)) {}

absl::Status Upload::Count(const v1::UploadRunsRequest& part) {
  // Even an empty part stays on the arena.
  bytes_ += static_cast<int64_t>(part.ByteSizeLong() + sizeof part);
  for (const auto* list : {&part.run().measurements(), &part.measurements()}) {
    measurements_ += list->size();
    for (const v1::Measurement& measurement : *list) {
      trials_ += measurement.trials_size() + measurement.base_trials_size();
    }
  }
  RETURN_IF_ERROR(RequireUploadWithin(measurements_, model::kMaxMeasurements,
                                      "measurements"));
  RETURN_IF_ERROR(
      RequireUploadWithin(runs_.size(), model::kMaxMeasurements, "runs"));
  RETURN_IF_ERROR(RequireUploadWithin(trials_, kMaxUploadTrials, "trials"));
  return RequireUploadWithin((bytes_ + (1 << 20) - 1) >> 20,
                             kMaxUploadMebibytes, "MiB");
}

absl::Status Upload::Join(v1::UploadRunsRequest& part) {
  if (runs_.empty()) {
    project_ = part.project();
    more_follows_ = part.more_follows();
  }
  if (part.has_run()) runs_.Add()->Swap(part.mutable_run());
  if (runs_.empty()) {
    return absl::InvalidArgumentError("the first part must begin a run");
  }
  // The arena owns them, so both lists may point to them.
  for (v1::Measurement& measurement : *part.mutable_measurements()) {
    runs_.rbegin()->mutable_measurements()->UnsafeArenaAddAllocated(
        &measurement);
  }
  return absl::OkStatus();
}

absl::Status Upload::Receive(ReadPart read) {
  // What a part of 1 MiB takes once it is parsed.
  constexpr int64_t kFirstPartBytes = 8 << 20;
  RETURN_IF_ERROR(memory_.Resize(kFirstPartBytes));
  bool complete = false;
  while (true) {
    auto& part =
        *google::protobuf::Arena::CreateMessage<v1::UploadRunsRequest>(&arena_);
    if (!read(&part)) break;
    RETURN_IF_ERROR(Count(part));
    RETURN_IF_ERROR(Join(part));
    complete = part.complete();
    // Long texts are not on the arena, and storing makes copies.
    const int64_t held = static_cast<int64_t>(arena_.SpaceAllocated()) + bytes_;
    RETURN_IF_ERROR(memory_.Resize(held));
  }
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
  RETURN_IF_ERROR(PrepareRuns(runs_, *response));
  for (v1::Run& run : runs_) {
    RETURN_IF_ERROR(runtime::RequireEnvironment(caller, run.environment()));
    run.set_restricted(!caller.environment.empty());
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
        ASSIGN_OR_RETURN(is_new,
                         StoreAndQueue(transaction, project,
                                       runtime.config.limits.series_per_project,
                                       warn, more_follows_, runs_, new_series));
        return absl::OkStatus();
      }));
  runtime.relay.Wake(runtime::kAnalyzeTopic);

  for (int i = 0; i < runs_.size(); ++i) {
    v1::Receipt& receipt = *response->mutable_receipts(i);
    receipt.set_run_id(runs_[i].id());
    receipt.set_request_id(runs_[i].request_id());
    receipt.set_duplicate(!is_new[i]);
    if (const auto found = disputes.find(&runs_[i]); found != disputes.end()) {
      receipt.add_warnings(found->second);
    }
    if (is_new[i]) runtime.metrics.CountStoredRun(receipt.measurement_count());
  }
  AddNameWarning(runtime.database, project_, new_series, *response);
  runtime::Log(runtime::Severity::kInfo, "runs stored",
               {{"project", project_},
                {"new", absl::c_count(is_new, true)},
                {"known", absl::c_count(is_new, false)},
                {"first_run", runs_[0].id()}});
  return absl::OkStatus();
}

}  // namespace benchwatch::ingestion
