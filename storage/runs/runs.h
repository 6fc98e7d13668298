// The table `runs`, and whole runs going in.
#ifndef STORAGE_RUNS_RUNS_H_
#define STORAGE_RUNS_RUNS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "absl/types/span.h"
#include "benchwatch/v1/run.pb.h"
#include "core/model/history.h"
#include "storage/database/database.h"
#include "storage/projects/projects.h"
#include "storage/runs/commit_claims.h"
#include "storage/runs/new_run.h"

namespace benchwatch::storage {

// How a run came to the server that exported it.
struct Arrival {
  absl::Time receive_time;
  // May be empty.
  std::string content_digest;
};

// Stores valid, normalised runs that have request ids and start times, with
// their series, points and ancestry, and sets their ids. Returns for each
// whether it was new, and so awaits analysis. AlreadyExists if a request id is
// known for other content. An archive gives `arrivals`, one for each run,
// and its runs count as analysed.
absl::StatusOr<std::vector<bool>> StoreNewRuns(
    Transaction& transaction, const Project& project, absl::Span<NewRun> runs,
    const DisputeSink& warn, absl::Span<const Arrival> arrivals = {});

// The same for runs that are not encoded yet.
absl::StatusOr<std::vector<bool>> StoreRuns(
    Transaction& transaction, const Project& project, model::Runs* runs,
    const DisputeSink& warn = nullptr, absl::Span<const Arrival> arrivals = {});

// What is unset selects everything.
struct RunFilter {
  std::optional<std::vector<int64_t>> ids;
  std::optional<int64_t> below_id;
  std::optional<std::string> revision;
  std::optional<int> pull_request;
  std::optional<std::string> environment;
  std::optional<int> limit;
};

// The last stored first, without ancestry and measurements.
absl::StatusOr<model::Runs> ListRuns(Transaction& transaction,
                                     int64_t project_id,
                                     const RunFilter& filter);

// As ListRuns gives it, or NotFound.
absl::StatusOr<v1::Run> FindRun(Transaction& transaction, int64_t project_id,
                                int64_t run_id);

}  // namespace benchwatch::storage

#endif  // STORAGE_RUNS_RUNS_H_
