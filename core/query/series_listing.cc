#include "core/query/series_listing.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "core/model/natural_order.h"
#include "core/model/series_keys.h"
#include "core/query/renamed_series.h"

namespace benchwatch::query {

SeriesListing::SeriesListing(const Index& index,
                             std::vector<model::Timeline> timelines) {
  for (model::Timeline& timeline : timelines) {
    IdSet series = SeriesOf(index.runs(), timeline.runs);
    SeriesNames names(index.runs(), index.catalog(), timeline, index.policy());
    std::string environment = timeline.environment;
    environments_.emplace(
        std::move(environment),
        Environment{std::move(timeline), std::move(series), std::move(names)});
  }
  for (int64_t id = 0; id < std::ssize(index.catalog()); ++id) {
    const StoredSeries* stored = index.catalog()[id];
    if (stored == nullptr) continue;
    const auto measured = environments_.find(stored->environment);
    if (measured == environments_.end() ||
        !measured->second.series.contains(id)) {
      AddName(*stored, id, KeyByPolicy(index.policy(), *stored));
      continue;
    }
    for (std::string& key : measured->second.names.PresentKeys(id)) {
      AddName(*stored, id, std::move(key));
    }
  }
  // A renamed series gates if any of its names did.
  if (!new_keys_.empty()) {
    absl::flat_hash_set<absl::string_view> gating;
    for (const Name& name : names_) {
      if (!name.auxiliary) gating.insert(name.key);
    }
    for (Name& name : names_) name.auxiliary = !gating.contains(name.key);
  }
  std::ranges::sort(names_, [](const Name& a, const Name& b) {
    if (a.benchmark != b.benchmark)
      return model::NaturallyBefore(a.benchmark, b.benchmark);
    if (a.auxiliary != b.auxiliary) return b.auxiliary;
    return a.key != b.key ? model::NaturallyBefore(a.key, b.key)
                          : a.environment < b.environment;
  });
  for (size_t i = 1; i < names_.size(); ++i) {
    names_[i].continues = names_[i].key == names_[i - 1].key &&
                          names_[i].environment == names_[i - 1].environment;
  }
}

void SeriesListing::AddName(const StoredSeries& stored, int64_t id,
                            std::string key) {
  const absl::string_view kept =
      key == stored.key ? stored.key : new_keys_.emplace_back(std::move(key));
  names_.push_back({model::SplitSeriesKey(kept).benchmark, stored.auxiliary,
                    kept, stored.environment, id});
}

}  // namespace benchwatch::query
