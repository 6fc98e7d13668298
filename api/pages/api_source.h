// A server's API as the source of pages and reports.
#ifndef API_PAGES_API_SOURCE_H_
#define API_PAGES_API_SOURCE_H_

#include <cstdint>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "api/client/client.h"
#include "core/pages/source.h"
#include "core/report/forge_links.h"

namespace benchwatch::pages {

// Sees only what the client's token may read. All of its calls together end
// within one time limit.
class ApiSource final : public Source {
 public:
  // `client` must outlive it. An empty `branch` means the default one.
  ApiSource(client::Client& client, std::string branch, absl::Duration limit)
      : client_(client),
        branch_(std::move(branch)),
        deadline_(absl::Now() + limit) {}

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

  // The series that is exactly `wanted`, whatever its unit. If there is none,
  // those of its benchmark that match the fields which it sets. May be empty.
  // `request` says which points they come with.
  absl::StatusOr<v1::ListHistoriesResponse> FindSeries(
      const v1::Series& wanted, v1::ListHistoriesRequest request);

  // Empty if it is not known, or cannot be asked: a page is still of use then,
  // and its own calls report what is wrong.
  report::ForgeLinks LocateRepository();

  absl::StatusOr<v1::Incident> GetIncident(int64_t id);

  // The answer has the values that were compared.
  absl::StatusOr<v1::Comparison> Compare(v1::CompareRequest request);

  // Any other method of the API. Fills in the request's branch, if it has an
  // empty one.
  template <typename Response, typename Request>
  absl::StatusOr<Response> Call(Request request) {
    if constexpr (requires { request.branch(); }) {
      if (request.branch().empty()) request.set_branch(branch_);
    }
    return client_.Call<Response>(std::move(request), deadline_ - absl::Now());
  }

 private:
  // As Client::List, but from the request's own page, and within the deadline.
  template <typename Request, typename Response>
  absl::StatusOr<Response> List(Request request, int (Response::*count)() const,
                                int limit);

  client::Client& client_;
  std::string branch_;
  absl::Time deadline_;
};

}  // namespace benchwatch::pages

#endif  // API_PAGES_API_SOURCE_H_
