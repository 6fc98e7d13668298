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
#include "core/query/series_names.h"
#include "storage/database.h"

namespace benchwatch::storage {

// Loads the measurements of normalised runs that have their ids, and returns
// the series of each.
absl::StatusOr<std::vector<query::IdSet>> InsertPoints(
    Transaction& transaction, int64_t project_id,
    absl::Span<const v1::Run* const> runs);

// Adds the stored measurements to a run that has its id.
absl::Status LoadMeasurements(Transaction& transaction, int64_t project_id,
                              v1::Run* run);

// As RunStore::LoadObservations. Unset `series_ids` stand for all.
absl::StatusOr<std::vector<query::SeriesObservations>> LoadObservations(
    Transaction& transaction, int64_t project_id,
    const model::Timeline& timeline,
    const std::optional<std::vector<int64_t>>& series_ids, int sampled_commits);

}  // namespace benchwatch::storage

#endif  // STORAGE_POINTS_H_
