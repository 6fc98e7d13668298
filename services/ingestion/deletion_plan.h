// Works out what a request to delete takes away.
#ifndef SERVICES_INGESTION_DELETION_PLAN_H_
#define SERVICES_INGESTION_DELETION_PLAN_H_

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "benchwatch/v1/curation.pb.h"
#include "benchwatch/v1/finding.pb.h"
#include "core/model/series.h"
#include "core/query/id_set.h"
#include "core/query/index.h"
#include "storage/runs/series.h"

namespace benchwatch::ingestion {

struct DeletionPlan {
  // A name within an environment.
  using Local = std::pair<std::string, std::string>;

  // For a Finding or a Row.
  template <typename Named>
  bool DeletesSeriesOf(const Named& named) const {
    return series_keys.contains(
        Local(named.environment(), model::SeriesKey(named)));
  }
  bool Deletes(const v1::Finding& finding) const;

  query::IdSet series;
  std::vector<int64_t> whole_runs;
  // Those that lose some of their measurements.
  std::vector<int64_t> cut_runs;
  // Without the count of findings.
  v1::DeleteDataResponse summary;

  // The names of which nothing is left afterwards, as findings, incidents and
  // decisions have them: those of series both as reported and as renamed.
  absl::flat_hash_set<Local> series_keys;
  absl::flat_hash_set<Local> suites;
  absl::flat_hash_set<Local> benchmarks;
  absl::flat_hash_set<Local> jobs;
  absl::flat_hash_set<std::string> environments;
  absl::flat_hash_set<std::string> branches;
  absl::flat_hash_set<int> pull_requests;
  // Of the whole runs.
  absl::flat_hash_set<std::string> commits;
};

// NotFound if the request names nothing that is stored.
absl::StatusOr<DeletionPlan> PlanDeletion(
    const v1::DeleteDataRequest& request, const query::Index& index,
    const std::vector<storage::StoredSeries>& all_series);

// The error for an environment that the project lacks, which names the others.
absl::Status NoSuchEnvironment(const std::string& name,
                               const query::Index& index);

}  // namespace benchwatch::ingestion

#endif  // SERVICES_INGESTION_DELETION_PLAN_H_
