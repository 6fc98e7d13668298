// The tables `series` and `series_lists`.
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
#include "core/model/series.h"
#include "storage/database.h"

namespace benchwatch::storage {

struct StoredSeries {
  int64_t id = 0;
  // Without a direction, and `auxiliary` as first reported.
  v1::Series series;
};

// The series id of each measurement of each run, creating those that are new.
// Those who create series in one project take turns.
absl::StatusOr<std::vector<std::vector<int64_t>>> ResolveSeries(
    Transaction& transaction, int64_t project_id,
    absl::Span<const v1::Run* const> runs);

// How many series the project has, without counting them.
absl::StatusOr<int64_t> CountSeries(Transaction& transaction,
                                    int64_t project_id);

// In any order.
absl::StatusOr<std::vector<StoredSeries>> FindSeries(
    Transaction& transaction, int64_t project_id,
    const std::vector<int64_t>& ids);

// What is empty selects everything.
struct SeriesFilter {
  std::string environment;
  // A name; if no series has it, a part of one, in any case.
  std::string benchmark;
  std::string metric;
  std::optional<std::vector<int64_t>> ids;
  int64_t offset = 0;
  std::optional<int> limit;
  std::string suite;
  // A series must have these, and may have more.
  model::StringMap parameters;
};

// By benchmark, the gating metric first.
absl::StatusOr<std::vector<StoredSeries>> ListSeries(
    Transaction& transaction, int64_t project_id, const SeriesFilter& filter);

// A condition on the column `benchmark` that works as SeriesFilter's does. The
// project must be $1 and the name $2. CASE spares a whole name the search.
inline constexpr char kMatchesBenchmark[] = R"(
    ($2 = '' OR benchmark = $2 OR CASE
      WHEN EXISTS (SELECT FROM series WHERE project_id = $1 AND benchmark = $2)
      THEN false ELSE strpos(lower(benchmark), lower($2)) > 0 END))";

}  // namespace benchwatch::storage

#endif  // STORAGE_SERIES_H_
