// The table `series`.
#ifndef STORAGE_SERIES_H_
#define STORAGE_SERIES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "benchwatch/v1/run.pb.h"
#include "benchwatch/v1/series.pb.h"
#include "storage/database.h"

namespace benchwatch::storage {

struct StoredSeries {
  int64_t id = 0;
  v1::Series series;
};

// The series id of each measurement of each run, creating those that are new.
// A success that enters history also updates direction and `auxiliary`; a pull
// request cannot, as that would let it loosen its own gate.
absl::StatusOr<std::vector<std::vector<int64_t>>> ResolveSeries(
    Transaction& transaction, int64_t project_id,
    absl::Span<const v1::Run* const> runs);

// What is empty selects everything.
struct SeriesFilter {
  std::string environment;
  // A name; if no series has it, a part of one, in any case.
  std::string benchmark;
  std::string metric;
  std::optional<std::vector<int64_t>> ids;
  int64_t offset = 0;
  std::optional<int> limit;
};

// By benchmark, the gating metric first.
absl::StatusOr<std::vector<StoredSeries>> ListSeries(
    Transaction& transaction, int64_t project_id, const SeriesFilter& filter);

// A condition on the column `benchmark` that works as SeriesFilter's does. The
// project must be $1 and the name $2.
inline constexpr char kMatchesBenchmark[] = R"(
    ($2 = '' OR benchmark = $2 OR (
      strpos(lower(benchmark), lower($2)) > 0 AND NOT EXISTS (
        SELECT FROM series WHERE project_id = $1 AND benchmark = $2))))";

}  // namespace benchwatch::storage

#endif  // STORAGE_SERIES_H_
