// Fetches what pages and reports show, with the rights of one client.
#ifndef CLIENTS_PAGES_GATHERER_H_
#define CLIENTS_PAGES_GATHERER_H_

#include <cstdint>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "api/client/client.h"
#include "core/html/pages/incident_page.h"
#include "core/html/pages/project_page.h"
#include "core/html/pages/series_page.h"
#include "core/model/status_macros.h"

namespace benchwatch::pages {

using SeriesList = google::protobuf::RepeatedPtrField<v1::Series>;

// What a project's page is to show. With nothing set, a bit of everything.
struct ProjectQuery {
  // Only the benchmarks whose names have this.
  std::string find;
  // Only the incidents in this state.
  v1::State state = v1::STATE_UNSPECIFIED;
  // Continues that list, or else that of all benchmarks.
  std::string page_token;
};

// What a report on a project is to hold. What is empty chooses all.
struct ReportScope {
  // With this, it holds no incidents.
  std::string benchmark;
  std::string environment;
  // At most this many series, and incidents of each state.
  int limit = 100;
};

// Each answer is bounded in size, and all together end within the time limit.
class Gatherer {
 public:
  // `client` must outlive it. An empty `branch` means the default one.
  Gatherer(client::Client& client, std::string branch, absl::Duration limit)
      : client_(client),
        branch_(std::move(branch)),
        deadline_(absl::Now() + limit) {}

  absl::StatusOr<html::Overview> Project(const ProjectQuery& query);
  absl::StatusOr<html::Overview> ProjectReport(const ReportScope& scope);

  // The series that is exactly `wanted`, whatever its unit. If there is none,
  // those of its benchmark that have the fields which it sets. Never empty.
  absl::StatusOr<html::Histories> Series(const v1::Series& wanted, int commits);

  absl::StatusOr<html::IncidentDetails> Incident(int64_t id);

  // With the values that were compared.
  absl::StatusOr<v1::Comparison> Comparison(v1::CompareRequest request);

  absl::StatusOr<v1::ListProjectsResponse> Projects(
      const std::string& page_token);

 private:
  template <typename Response, typename Request>
  absl::StatusOr<Response> Ask(Request request) {
    if constexpr (requires { request.branch(); }) request.set_branch(branch_);
    return client_.Call<Response>(std::move(request), deadline_ - absl::Now());
  }

  // As Client::List, but from the request's own page, and within the deadline.
  template <typename Request, typename Response>
  absl::StatusOr<Response> AskFor(int limit, Request request,
                                  int (Response::*count)() const) {
    Response whole;
    do {
      request.set_page_size(limit - (whole.*count)());
      ASSIGN_OR_RETURN(const Response page, Ask<Response>(request));
      whole.MergeFrom(page);
      whole.set_next_page_token(page.next_page_token());
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty() && (whole.*count)() < limit);
    return whole;
  }

  // Fills in the findings and the caveat. False if the branch gets no findings.
  absl::StatusOr<bool> AddFindings(v1::ListFindingsRequest request, int limit,
                                   html::Histories& histories);
  absl::Status AddIncidents(v1::State state, int limit,
                            const std::string& page_token,
                            html::Overview& overview);
  absl::Status AddSurroundings(html::Overview& overview);

  // As for Series. `request` says which points they come with.
  absl::StatusOr<v1::ListHistoriesResponse> FindSeries(
      const v1::Series& wanted, v1::ListHistoriesRequest request);
  absl::StatusOr<SeriesList> HistoryAround(const v1::Finding& finding);
  // Adds the histories about the incident's first `most` FindingsToDraw.
  absl::Status AddIncidentHistories(const v1::Incident& incident, size_t most,
                                    SeriesList& histories);

  client::Client& client_;
  std::string branch_;
  absl::Time deadline_;
};

}  // namespace benchwatch::pages

#endif  // CLIENTS_PAGES_GATHERER_H_
