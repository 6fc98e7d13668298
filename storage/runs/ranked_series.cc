#include "storage/runs/ranked_series.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/string_view.h"
#include "core/model/series_keys.h"

namespace benchwatch::storage {

RankedSeries::RankedSeries(const query::Catalog& catalog,
                           const query::IdSet& ids) {
  if (ids.empty()) return;
  using Text = absl::string_view;
  std::vector<std::tuple<Text, bool, Text, Text, Text, int64_t>> order;
  order.reserve(ids.size());
  for (const int64_t id : ids.ids()) {
    const query::StoredSeries& stored = *catalog[id];
    const model::SeriesKeyFields name = model::SplitSeriesKey(stored.key);
    order.emplace_back(name.benchmark, stored.auxiliary, name.suite,
                       name.parameters, stored.key, id);
  }
  std::ranges::sort(order);
  first_id_ = ids.bounds().front();
  ranks_.assign(ids.bounds().back() - first_id_, kNoRank);
  for (const auto& entry : order) {
    ranks_[std::get<int64_t>(entry) - first_id_] =
        static_cast<int>(ids_.size());
    ids_.push_back(std::get<int64_t>(entry));
  }
}

}  // namespace benchwatch::storage
