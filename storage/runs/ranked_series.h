// The order in which a run gives its measurements.
#ifndef STORAGE_RUNS_RANKED_SERIES_H_
#define STORAGE_RUNS_RANKED_SERIES_H_

#include <cstdint>
#include <iterator>
#include <optional>
#include <vector>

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
    const int64_t place = id - first_id_;
    if (place < 0 || place >= std::ssize(ranks_) || ranks_[place] == kNoRank) {
      return std::nullopt;
    }
    return ranks_[place];
  }

 private:
  static constexpr int kNoRank = -1;

  std::vector<int64_t> ids_;
  // By id, from `first_id_` on. Points come in the order of their ids.
  int64_t first_id_ = 0;
  std::vector<int> ranks_;
};

}  // namespace benchwatch::storage

#endif  // STORAGE_RUNS_RANKED_SERIES_H_
