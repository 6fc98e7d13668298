#include "api/pages/api_source.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/html/pages/series_page.h"
#include "core/model/keep_if.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/report/history.h"

namespace benchwatch::pages {
namespace {

// Whether the series has every field that `wanted` sets.
bool MatchesFields(const v1::Series& series, const v1::Series& wanted) {
  const auto matches = [](const std::string& actual, const std::string& given) {
    return given.empty() || actual == given;
  };
  return series.benchmark() == wanted.benchmark() &&
         matches(series.suite(), wanted.suite()) &&
         matches(series.metric(), wanted.metric()) &&
         matches(series.unit(), wanted.unit()) &&
         matches(series.environment(), wanted.environment()) &&
         std::ranges::all_of(wanted.parameters(), [&series](const auto& pair) {
           const auto found = series.parameters().find(pair.first);
           return found != series.parameters().end() &&
                  found->second == pair.second;
         });
}

// Given MatchesFields: whether the fields that `wanted` leaves empty are empty.
bool MatchesExactly(const v1::Series& series, const v1::Series& wanted) {
  return series.suite() == wanted.suite() &&
         series.metric() == wanted.metric() &&
         series.environment() == wanted.environment() &&
         series.parameters_size() == wanted.parameters_size();
}

}  // namespace

template <typename Request, typename Response>
absl::StatusOr<Response> ApiSource::List(Request request,
                                         int (Response::*count)() const,
                                         int limit) {
  Response whole;
  do {
    request.set_page_size(limit - (whole.*count)());
    ASSIGN_OR_RETURN(const Response page, Call<Response>(request));
    whole.MergeFrom(page);
    whole.set_next_page_token(page.next_page_token());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty() && (whole.*count)() < limit);
  return whole;
}

absl::StatusOr<v1::ListHistoriesResponse> ApiSource::ListSeries(
    const v1::ListHistoriesRequest& request, int limit) {
  return List(request, &v1::ListHistoriesResponse::series_size, limit);
}

absl::StatusOr<v1::ListFindingsResponse> ApiSource::ListFindings(
    const v1::ListFindingsRequest& request, int limit) {
  return List(request, &v1::ListFindingsResponse::findings_size, limit);
}

absl::StatusOr<v1::ListIncidentsResponse> ApiSource::ListIncidents(
    const v1::ListIncidentsRequest& request, int limit) {
  ASSIGN_OR_RETURN(
      v1::ListIncidentsResponse list,
      List(request, &v1::ListIncidentsResponse::incidents_size, limit));
  // Merging has left the offset of the last page.
  if (request.page_token().empty()) list.clear_offset();
  return list;
}

absl::StatusOr<v1::ListHistoriesResponse> ApiSource::FindSeries(
    const v1::Series& wanted, v1::ListHistoriesRequest request) {
  constexpr int kEnoughSeries = 50;
  request.set_benchmark(wanted.benchmark());
  request.set_suite(wanted.suite());
  request.set_metric(wanted.metric());
  request.set_environment(wanted.environment());
  for (const auto& [key, value] : model::SortedEntries(wanted.parameters()))
    request.add_parameters(absl::StrCat(key, "=", value));
  v1::ListHistoriesResponse list;
  html::SeriesList& found = *list.mutable_series();
  do {
    ASSIGN_OR_RETURN(const auto page, Call<v1::ListHistoriesResponse>(request));
    // Where no benchmark has the name, the server offers those that contain it.
    if (page.series().empty() ||
        page.series(0).benchmark() != wanted.benchmark())
      break;
    list.MergeFrom(page);
    list.set_next_page_token(page.next_page_token());
    request.set_page_token(page.next_page_token());
    model::KeepIf(found,
                  [&](const auto& one) { return MatchesFields(one, wanted); });
  } while (!request.page_token().empty() && found.size() < kEnoughSeries);
  const auto exact = [&](const auto& one) {
    return MatchesExactly(one, wanted);
  };
  if (std::ranges::any_of(found, exact)) model::KeepIf(found, exact);
  return list;
}

// The API gives the points up to a named commit. For an old finding, a commit
// shortly after it is first looked up in a long history without trials.
absl::StatusOr<html::SeriesList> ApiSource::HistoryAround(
    const v1::Finding& finding) {
  constexpr int kWindow = 4 * html::kCommitsAround;
  const v1::Series wanted = html::SeriesOf(finding);
  v1::ListHistoriesRequest window;
  window.set_point_limit(kWindow);
  window.set_with_trials(true);
  ASSIGN_OR_RETURN(auto list, FindSeries(wanted, window));
  if (list.series().empty() || list.series(0).points_size() < kWindow)
    return list.series();
  const int recent = report::PointOfFinding(list.series(0), finding);
  if (recent >= html::kCommitsAround && recent < kWindow) return list.series();

  v1::ListHistoriesRequest whole;
  whole.set_point_limit(html::kMostCommits);
  ASSIGN_OR_RETURN(list, FindSeries(wanted, whole));
  if (list.series().empty()) return list.series();
  const v1::Series& series = list.series(0);
  const int at = report::PointOfFinding(series, finding);
  const int last = std::min(at + kWindow - html::kCommitsAround - 1,
                            series.points_size() - 1);
  window.set_last_commit(at < series.points_size()
                             ? series.points(last).commit()
                             : finding.commit());
  ASSIGN_OR_RETURN(list, FindSeries(wanted, window));
  return list.series();
}

absl::StatusOr<v1::DescribeCommitsResponse> ApiSource::DescribeCommits(
    const v1::DescribeCommitsRequest& request) {
  return Call<v1::DescribeCommitsResponse>(request);
}

report::ForgeLinks ApiSource::LocateRepository() {
  const auto found =
      Call<v1::LocateRepositoryResponse>(v1::LocateRepositoryRequest());
  return found.ok() ? report::ForgeLinks(found->forge(), found->url())
                    : report::ForgeLinks();
}

absl::StatusOr<v1::Incident> ApiSource::GetIncident(int64_t id) {
  v1::GetIncidentRequest request;
  request.set_incident_id(id);
  request.set_with_profiles(true);
  ASSIGN_OR_RETURN(auto response, Call<v1::GetIncidentResponse>(request));
  return std::move(*response.mutable_incident());
}

absl::StatusOr<v1::Comparison> ApiSource::Compare(v1::CompareRequest request) {
  request.set_with_values(true);
  ASSIGN_OR_RETURN(auto response,
                   Call<v1::CompareResponse>(std::move(request)));
  return std::move(*response.mutable_comparison());
}

}  // namespace benchwatch::pages
