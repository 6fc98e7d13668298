#include "services/ingestion/retention.h"

#include <cstdint>
#include <stop_token>

#include "services/runtime/log.h"
#include "services/runtime/pause.h"
#include "storage/runs/retention.h"

namespace benchwatch::ingestion {
namespace {

using DropOld = absl::StatusOr<int> (*)(storage::Transaction&, absl::Duration);

void DropAllOld(storage::Database& database, DropOld drop, int64_t days,
                const char* what, const std::stop_token& stop) {
  if (days == 0) return;
  int64_t total = 0;
  for (int count = 1; count > 0 && !stop.stop_requested(); total += count) {
    const absl::Status status =
        database.Write([&](storage::Transaction& transaction) -> absl::Status {
          ASSIGN_OR_RETURN(count, drop(transaction, absl::Hours(24) * days));
          return absl::OkStatus();
        });
    if (!status.ok()) {
      runtime::Log(runtime::Severity::kError, "retention failed",
                   {{"of", what}, {"error", status.message()}});
      return;
    }
  }
  runtime::Log(runtime::Severity::kInfo, "retention applied",
               {{"of", what}, {"runs", total}});
}

}  // namespace

std::jthread StartRetention(runtime::Runtime& runtime) {
  return std::jthread([&runtime](const std::stop_token& stop) {
    const runtime::Retention& keep = runtime.config.retention;
    do {
      DropAllOld(runtime.database, storage::DropOldPullRequestRuns,
                 keep.pull_request_days, "pull requests", stop);
      DropAllOld(runtime.database, storage::DropOldSamples, keep.sample_days,
                 "samples", stop);
      // Profiles are raw data too, unless they have a setting of their own.
      DropAllOld(runtime.database, storage::DropOldProfiles,
                 keep.profile_days > 0 ? keep.profile_days : keep.sample_days,
                 "profiles", stop);
    } while (runtime::Pause(absl::Hours(1), stop));
  });
}

}  // namespace benchwatch::ingestion
