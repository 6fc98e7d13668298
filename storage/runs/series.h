// The tables `series` and `series_lists`.
#ifndef STORAGE_RUNS_SERIES_H_
#define STORAGE_RUNS_SERIES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "benchwatch/v1/run.pb.h"
#include "benchwatch/v1/series.pb.h"
#include "core/model/series.h"
#include "storage/database/database.h"
#include "storage/runs/new_run.h"

namespace benchwatch::storage {

struct StoredSeries {
  int64_t id = 0;
  // Without a direction, and `auxiliary` as first reported.
  v1::Series series;
};

// For a jsonb column.
std::string ParametersAsJson(const model::StringMap& parameters);

// The series id of each measurement of each run, creating those that are new.
// Those who create series in one project take turns.
absl::StatusOr<std::vector<std::vector<int64_t>>> ResolveSeries(
    Transaction& transaction, int64_t project_id,
    absl::Span<const NewRun* const> runs);

absl::StatusOr<int64_t> CountSeries(Transaction& transaction,
                                    int64_t project_id);

// Quicker, and the same until series are deleted. 0 if there is none.
absl::StatusOr<int64_t> LastSeriesId(Transaction& transaction,
                                     int64_t project_id);

// In order of their ids.
absl::StatusOr<std::vector<StoredSeries>> ListSeriesAfter(
    Transaction& transaction, int64_t project_id, int64_t id, int limit);

}  // namespace benchwatch::storage

#endif  // STORAGE_RUNS_SERIES_H_
