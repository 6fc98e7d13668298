// Measurements going in and out: the tables `points`, `observations` and
// `samples`.
#ifndef STORAGE_POINTS_H_
#define STORAGE_POINTS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "benchwatch/v1/run.pb.h"
#include "core/model/history.h"
#include "storage/database.h"

namespace benchwatch::storage {

// Loads the measurements of normalised runs that have their ids.
absl::Status InsertPoints(Transaction& transaction, int64_t project_id,
                          absl::Span<const v1::Run* const> runs);

// Adds the stored measurements to a run that has its id.
absl::Status LoadMeasurements(Transaction& transaction, int64_t project_id,
                              v1::Run* run);

struct HistoryOptions {
  // How many of the newest commits come with their samples.
  int sampled_commits = 0;
  // If set, only these series.
  std::optional<std::vector<int64_t>> series_ids;
};

// Lists of series ids that cover the timeline's series, each once, and with
// about `part_points` points or those of one block. Unused ids are among them.
absl::StatusOr<std::vector<std::vector<int64_t>>> SplitHistory(
    Transaction& transaction, int64_t project_id,
    const model::Timeline& timeline, int64_t part_points);

// What model::HistoryFromRuns gives for the same runs.
absl::StatusOr<model::History> LoadHistory(Transaction& transaction,
                                           int64_t project_id,
                                           model::Timeline timeline,
                                           const HistoryOptions& options = {});

}  // namespace benchwatch::storage

#endif  // STORAGE_POINTS_H_
