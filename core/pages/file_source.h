// A history that was read from files, as the source of a report.
#ifndef CORE_PAGES_FILE_SOURCE_H_
#define CORE_PAGES_FILE_SOURCE_H_

#include <map>
#include <string>

#include "absl/status/statusor.h"
#include "core/pages/source.h"
#include "core/query/run_store.h"

namespace benchwatch::pages {

// Holds a whole branch in memory. Its lists have no further pages, and it does
// not filter by environment: read only the runs that are wanted.
class FileSource final : public Source {
 public:
  // Runs the detector, and numbers the incidents from the oldest. An empty
  // `branch` means the default one. `store` must outlive it.
  static absl::StatusOr<FileSource> Create(query::RunStore& store,
                                           const std::string& branch);

  // Of more series than `limit`, this keeps those with the newest findings.
  absl::StatusOr<v1::ListHistoriesResponse> ListSeries(
      const v1::ListHistoriesRequest& request, int limit) override;
  absl::StatusOr<v1::ListFindingsResponse> ListFindings(
      const v1::ListFindingsRequest& request, int limit) override;
  absl::StatusOr<v1::ListIncidentsResponse> ListIncidents(
      const v1::ListIncidentsRequest& request, int limit) override;
  absl::StatusOr<html::SeriesList> HistoryAround(
      const v1::Finding& finding) override;
  absl::StatusOr<v1::DescribeCommitsResponse> DescribeCommits(
      const v1::DescribeCommitsRequest& request) override;

 private:
  explicit FileSource(query::RunStore& store) : store_(&store) {}

  query::RunStore* store_;
  v1::Detection detection_;
  v1::ListHistoriesResponse all_;
  // Each series' index in `all_`, by its environment and its SeriesKey.
  std::map<std::string, int> indices_;
};

}  // namespace benchwatch::pages

#endif  // CORE_PAGES_FILE_SOURCE_H_
