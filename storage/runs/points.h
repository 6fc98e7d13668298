// Measurements going in and out: the tables `measurements` and `samples`.
#ifndef STORAGE_RUNS_POINTS_H_
#define STORAGE_RUNS_POINTS_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "benchwatch/v1/run.pb.h"
#include "core/model/history.h"
#include "core/query/index.h"
#include "core/query/series_names.h"
#include "storage/database/database.h"
#include "storage/projects/projects.h"
#include "storage/runs/block_cache.h"
#include "storage/runs/encoded_measurements.h"
#include "storage/runs/new_run.h"

namespace benchwatch::storage {

// Stores the measurements of runs that have their ids, and returns
// the series of each.
absl::StatusOr<std::vector<query::IdSet>> InsertPoints(
    Transaction& transaction, int64_t project_id,
    absl::Span<const NewRun* const> runs);

// The measurements of the index's runs at `rows`, which must all differ.
absl::StatusOr<std::vector<EncodedMeasurements>> LoadMeasurements(
    Transaction& transaction, int64_t project_id, const query::Index& index,
    absl::Span<const int> rows);

// As RunStore::LoadObservations. `held` carries runs from one call to the next.
absl::StatusOr<std::vector<query::SeriesObservations>> LoadObservations(
    Transaction& transaction, const Project& project, const query::Index& index,
    const model::Timeline& timeline, const query::IdSet& series,
    int sampled_commits, HeldRuns& held);

}  // namespace benchwatch::storage

#endif  // STORAGE_RUNS_POINTS_H_
