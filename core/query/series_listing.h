// All of a project's series in the order of lists, under the names that they
// have on one branch.
#ifndef CORE_QUERY_SERIES_LISTING_H_
#define CORE_QUERY_SERIES_LISTING_H_

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/query/index.h"
#include "core/query/series_names.h"

namespace benchwatch::query {

class SeriesListing {
 public:
  // What one environment measured.
  struct Environment {
    model::Timeline timeline;
    IdSet series;
    SeriesNames names;
  };

  // A stored series under one of its present names.
  struct Name {
    absl::string_view benchmark;
    bool auxiliary;
    absl::string_view key;
    absl::string_view environment;
    int64_t id;
    // Whether it is one more id of the series before it.
    bool continues = false;
  };

  // `index` must outlive it. `timelines` are all that a branch measured.
  SeriesListing(const Index& index, std::vector<model::Timeline> timelines);
  SeriesListing(const SeriesListing&) = delete;
  SeriesListing& operator=(const SeriesListing&) = delete;

  const std::map<std::string, Environment>& environments() const {
    return environments_;
  }

  // By benchmark in natural order, the gating metric first. The ids of one
  // series are neighbours.
  absl::Span<const Name> names() const { return names_; }

 private:
  void AddName(const StoredSeries& stored, int64_t id, std::string key);

  std::map<std::string, Environment> environments_;
  // The present keys that differ from the stored ones.
  std::deque<std::string> new_keys_;
  std::vector<Name> names_;
};

}  // namespace benchwatch::query

#endif  // CORE_QUERY_SERIES_LISTING_H_
