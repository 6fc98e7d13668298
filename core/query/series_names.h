// Which stored series are one, and which are several.
#ifndef CORE_QUERY_SERIES_NAMES_H_
#define CORE_QUERY_SERIES_NAMES_H_

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "benchwatch/v1/policy.pb.h"
#include "core/model/digest.h"
#include "core/model/history.h"
#include "core/query/matrix_legs.h"
#include "core/query/run_entry.h"

namespace benchwatch::query {

// What a store read of one series.
struct SeriesObservations {
  int64_t id = 0;
  // In the order of the timeline's runs.
  std::vector<model::Observation> observations;
};

// Stored runs keep the names that they came with. Along one timeline, a series
// goes on under another name where
//  - its name is not in Unicode's normal form C;
//  - the policy renames it, or a head's own checkout does;
//  - it ends, and its job goes on with one name that only says more: a suite, a
//    metric, or one of the parameters that readers add;
//  - it was imported, and one series of posted runs has its benchmark and unit.
// And it splits into one series for each leg of a matrix, and each shard, that
// reports it beside another.
class SeriesNames {
 public:
  // The timeline's rows are places in `entries`. `catalog` must outlive this.
  // `proposed` holds the renames of the head, which is the newest commit. They
  // only give a past to what the head reports, so they cannot loosen its gate.
  SeriesNames(absl::Span<const RunEntry> entries, const Catalog& catalog,
              const model::Timeline& timeline, const v1::Policy& policy,
              const v1::Policy& proposed = v1::Policy::default_instance());

  // `ids`, and all others that are part of the same series.
  IdSet WithAliases(const IdSet& ids) const;

  // Its present key, apart from legs and shards.
  const std::string& KeyOf(int64_t id) const;
  // The keys under which the observations of `id` appear.
  std::vector<std::string> PresentKeys(int64_t id) const;

  // Names, joins and splits what was read for `timeline`, a part of the one
  // above. Of a run that reports two names, the newer one counts.
  model::History Assemble(model::Timeline timeline,
                          std::vector<SeriesObservations> stored) const;

  // Adds all that Assemble depends on for these series.
  void AddToDigest(const IdSet& ids, model::Digest& digest) const;

 private:
  // A job and a shard of it, with the number of shards.
  using Reporter = std::tuple<std::string, int, int>;

  static Reporter ReporterOf(const v1::Run& run);
  // The present key of `id` in the runs of `reporter`.
  std::string KeyOf(int64_t id, const Reporter& reporter) const;

  const Catalog* catalog_;
  std::string environment_;
  // The present key of each series that has another.
  std::map<int64_t, std::string> renamed_;
  // The sets of two or more ids that are one series.
  std::vector<std::vector<int64_t>> aliases_;
  Legs legs_;
  IdSet of_each_shard_;
  // The series that legs or shards split, and who reports which of them.
  IdSet split_;
  std::map<Reporter, IdSet> reporters_;
};

}  // namespace benchwatch::query

#endif  // CORE_QUERY_SERIES_NAMES_H_
