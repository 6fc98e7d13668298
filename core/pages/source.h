// Where the data of pages and reports comes from.
#ifndef CORE_PAGES_SOURCE_H_
#define CORE_PAGES_SOURCE_H_

#include "absl/status/statusor.h"
#include "benchwatch/v1/finding.pb.h"
#include "benchwatch/v1/ingestion.pb.h"
#include "benchwatch/v1/repository.pb.h"
#include "benchwatch/v1/statistics.pb.h"
#include "core/html/pages/incident_page.h"

namespace benchwatch::pages {

// Knows a project's commits. Requests need no project or branch.
class CommitSource {
 public:
  virtual ~CommitSource() = default;

  virtual absl::StatusOr<v1::DescribeCommitsResponse> DescribeCommits(
      const v1::DescribeCommitsRequest& request) = 0;
};

// One branch of one project. FileSource reads result files, and ApiSource (in
// api/pages) asks a server, with the rights of one token.
//
// Requests need no project, branch or page size. Where `limit` cuts a list
// short, its next_page_token is not empty. Not thread-safe.
class Source : public CommitSource {
 public:
  // Each series may have more points than the request asks for.
  virtual absl::StatusOr<v1::ListHistoriesResponse> ListSeries(
      const v1::ListHistoriesRequest& request, int limit) = 0;
  // The answer may have more findings than were asked for.
  virtual absl::StatusOr<v1::ListFindingsResponse> ListFindings(
      const v1::ListFindingsRequest& request, int limit) = 0;
  virtual absl::StatusOr<v1::ListIncidentsResponse> ListIncidents(
      const v1::ListIncidentsRequest& request, int limit) = 0;
  // The finding's series, with its trials, at the commits around the finding.
  // Empty if that series is gone.
  virtual absl::StatusOr<html::SeriesList> HistoryAround(
      const v1::Finding& finding) = 0;
};

}  // namespace benchwatch::pages

#endif  // CORE_PAGES_SOURCE_H_
