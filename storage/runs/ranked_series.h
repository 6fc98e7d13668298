// The names of series, and the order in which a run gives its measurements.
#ifndef STORAGE_RUNS_RANKED_SERIES_H_
#define STORAGE_RUNS_RANKED_SERIES_H_

#include <cstdint>

#include "absl/container/node_hash_map.h"
#include "benchwatch/v1/series.pb.h"
#include "core/query/run_entry.h"

namespace benchwatch::storage {

struct RankedSeries {
  v1::Series series;
  // Its place in the order of a run's measurements.
  int rank = 0;
};

// By id. The order is by benchmark, the gating metric first.
absl::node_hash_map<int64_t, RankedSeries> RankSeries(
    const query::Catalog& catalog, const query::IdSet& ids);

}  // namespace benchwatch::storage

#endif  // STORAGE_RUNS_RANKED_SERIES_H_
