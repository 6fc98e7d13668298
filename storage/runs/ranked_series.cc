#include "storage/runs/ranked_series.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "core/model/series.h"

namespace benchwatch::storage {

absl::node_hash_map<int64_t, RankedSeries> RankSeries(
    const query::Catalog& catalog, const query::IdSet& ids) {
  absl::node_hash_map<int64_t, RankedSeries> ranked;
  std::vector<std::tuple<absl::string_view, bool, absl::string_view,
                         decltype(model::SortedEntries({})), absl::string_view,
                         RankedSeries*>>
      order;
  for (const int64_t id : ids.ids()) {
    RankedSeries& one = ranked[id];
    model::ParseSeriesKey(catalog[id]->key, &one.series);
    order.emplace_back(
        one.series.benchmark(), catalog[id]->auxiliary, one.series.suite(),
        model::SortedEntries(one.series.parameters()), catalog[id]->key, &one);
  }
  std::sort(order.begin(), order.end());
  for (int rank = 0; auto& entry : order) {
    std::get<RankedSeries*>(entry)->rank = rank++;
  }
  return ranked;
}

}  // namespace benchwatch::storage
