// What the readers of whole runs and of histories share.
#ifndef STORAGE_STORED_POINTS_H_
#define STORAGE_STORED_POINTS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "benchwatch/v1/run.pb.h"
#include "storage/database.h"

namespace benchwatch::storage {

// Waits for the memory that it takes to hold and to judge these runs, some of
// them with their samples.
absl::Status ExpectPoints(Transaction& transaction, int64_t project_id,
                          const std::vector<int64_t>& run_ids,
                          const std::vector<int64_t>& sampled_run_ids);

// The blocks that hold these series. Unset stands for all, in both.
std::optional<std::vector<int64_t>> BlocksOf(
    const std::optional<std::vector<int64_t>>& series_ids);

// Visits a run's measurements with their samples, but without their series'
// identity. `visit` may take them.
absl::Status ForEachMeasurement(
    Transaction& transaction, int64_t project_id, int64_t run_id,
    const std::optional<std::vector<int64_t>>& series_ids,
    absl::FunctionRef<void(int64_t series_id, v1::Measurement&)> visit);

}  // namespace benchwatch::storage

#endif  // STORAGE_STORED_POINTS_H_
