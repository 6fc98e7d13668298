// The order in which a run gives its measurements.
#ifndef STORAGE_RUNS_RANKED_SERIES_H_
#define STORAGE_RUNS_RANKED_SERIES_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/query/run_entry.h"

namespace benchwatch::storage {

// Some series by benchmark, the gating metric first.
class RankedSeries {
 public:
  RankedSeries() = default;
  RankedSeries(const query::Catalog& catalog, const query::IdSet& ids);

  // By rank.
  const std::vector<int64_t>& ids() const { return ids_; }

  std::optional<int> RankOf(int64_t id) const {
    const auto found = ranks_.find(id);
    if (found == ranks_.end()) return std::nullopt;
    return found->second;
  }

 private:
  std::vector<int64_t> ids_;
  absl::flat_hash_map<int64_t, int> ranks_;
};

}  // namespace benchwatch::storage

#endif  // STORAGE_RUNS_RANKED_SERIES_H_
