#include "clients/pages/gatherer.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/html/pages/incident_page.h"
#include "core/html/plots/history_plot.h"
#include "core/model/keep_if.h"
#include "core/model/reason.h"
#include "core/model/series.h"
#include "core/model/status_macros.h"
#include "core/model/text.h"
#include "core/report/history.h"
#include "core/report/numbers.h"

namespace benchwatch::pages {
namespace {

constexpr int kRowsAPage = 50;

bool FitsAddress(const v1::Series& series, const v1::Series& wanted) {
  const auto fits = [](const std::string& fact, const std::string& wish) {
    return wish.empty() || fact == wish;
  };
  return series.benchmark() == wanted.benchmark() &&
         fits(series.suite(), wanted.suite()) &&
         fits(series.metric(), wanted.metric()) &&
         fits(series.unit(), wanted.unit()) &&
         fits(series.environment(), wanted.environment()) &&
         std::ranges::all_of(wanted.parameters(), [&series](const auto& pair) {
           const auto found = series.parameters().find(pair.first);
           return found != series.parameters().end() &&
                  found->second == pair.second;
         });
}

// For a series that FitsAddress.
bool FitsExactly(const v1::Series& series, const v1::Series& wanted) {
  return series.suite() == wanted.suite() &&
         series.metric() == wanted.metric() &&
         series.environment() == wanted.environment() &&
         series.parameters_size() == wanted.parameters_size();
}

}  // namespace

absl::StatusOr<bool> Gatherer::AddFindings(v1::ListFindingsRequest request,
                                           int limit,
                                           html::Histories& histories) {
  auto list = AskFor(limit, std::move(request),
                     &v1::ListFindingsResponse::findings_size);
  if (model::ReasonOf(list.status()) == "BRANCH_NOT_TRACKED") {
    histories.caveat =
        "Changes are looked for only on the default branch, and on those that "
        "the policy tracks.";
    return false;
  }
  RETURN_IF_ERROR(list.status());
  histories.findings = std::move(*list->mutable_findings());
  if (list->pending_run_count() > 0) {
    histories.caveat = absl::StrCat(
        "Still to be analysed: ",
        report::FormatCount(list->pending_run_count(), "run"), ".");
  } else if (!list->next_page_token().empty() && limit > 1) {
    histories.caveat =
        absl::StrCat("Only the newest ", report::FormatCount(limit, "finding"),
                     " were read, so older changes are not marked.");
  }
  return true;
}

absl::Status Gatherer::AddIncidents(v1::State state, int limit,
                                    const std::string& page_token,
                                    html::Overview& overview) {
  v1::ListIncidentsRequest request;
  request.set_state(state);
  request.set_page_token(page_token);
  ASSIGN_OR_RETURN(overview.incidents[state],
                   AskFor(limit, std::move(request),
                          &v1::ListIncidentsResponse::incidents_size));
  return absl::OkStatus();
}

absl::Status Gatherer::AddSurroundings(html::Overview& overview) {
  constexpr int kBranches = 12;
  // Enough to reach back to a few pull requests.
  constexpr int kRuns = 200;
  v1::ListBranchesRequest branches;
  branches.set_page_size(kBranches);
  ASSIGN_OR_RETURN(overview.branches, Ask<v1::ListBranchesResponse>(branches));
  v1::ListRunsRequest runs;
  runs.set_page_size(kRuns);
  ASSIGN_OR_RETURN(overview.runs, Ask<v1::ListRunsResponse>(runs));
  return absl::OkStatus();
}

absl::StatusOr<html::Overview> Gatherer::Project(const ProjectQuery& query) {
  constexpr int kOpenRows = 10;
  constexpr int kOtherRows = 5;
  constexpr int kFirstSeriesRows = 20;
  html::Overview overview{.find = query.find, .partial = true};
  if (query.state != v1::STATE_UNSPECIFIED) {
    RETURN_IF_ERROR(
        AddIncidents(query.state, kRowsAPage, query.page_token, overview));
    return overview;
  }
  overview.partial = !query.find.empty() || !query.page_token.empty();
  if (!overview.partial) {
    RETURN_IF_ERROR(AddSurroundings(overview));
    // A project may so far have only pull requests, or other branches.
    const absl::StatusOr<bool> tracked = AddFindings({}, 1, overview.histories);
    if (branch_.empty() &&
        model::ReasonOf(tracked.status()) == "BRANCH_NOT_FOUND") {
      overview.histories.caveat = "The default branch has no runs yet.";
      return overview;
    }
    RETURN_IF_ERROR(tracked.status());
    for (const html::ListedState& listed : html::kListedStates) {
      if (!*tracked) break;
      RETURN_IF_ERROR(AddIncidents(
          listed.state, listed.state == v1::STATE_OPEN ? kOpenRows : kOtherRows,
          "", overview));
    }
  }
  v1::ListHistoriesRequest request;
  request.set_benchmark(query.find);
  request.set_point_limit(html::kTrendLength);
  request.set_page_size(overview.partial ? kRowsAPage : kFirstSeriesRows);
  request.set_page_token(query.page_token);
  ASSIGN_OR_RETURN(overview.histories.list,
                   Ask<v1::ListHistoriesResponse>(request));
  overview.lists_series = true;
  return overview;
}

absl::StatusOr<html::Overview> Gatherer::ProjectReport(
    const ReportScope& scope) {
  constexpr int kMostFindings = 20'000;
  html::Overview overview{.lists_series = true,
                          .find = scope.benchmark,
                          .partial = !scope.benchmark.empty()};
  v1::ListHistoriesRequest series;
  series.set_benchmark(scope.benchmark);
  series.set_environment(scope.environment);
  series.set_point_limit(html::kDefaultCommits);
  ASSIGN_OR_RETURN(
      overview.histories.list,
      AskFor(scope.limit, series, &v1::ListHistoriesResponse::series_size));
  v1::ListFindingsRequest findings;
  findings.set_benchmark(scope.benchmark);
  findings.set_environment(scope.environment);
  ASSIGN_OR_RETURN(const bool tracked,
                   AddFindings(findings, kMostFindings, overview.histories));
  if (!tracked || overview.partial) return overview;
  for (const html::ListedState& listed : html::kListedStates) {
    RETURN_IF_ERROR(AddIncidents(listed.state, scope.limit, "", overview));
    for (const auto& incident : overview.incidents[listed.state].incidents()) {
      RETURN_IF_ERROR(AddIncidentHistories(incident, html::kFindingsDrawnInFile,
                                           overview.incident_histories));
    }
  }
  return overview;
}

absl::StatusOr<v1::ListHistoriesResponse> Gatherer::FindSeries(
    const v1::Series& wanted, v1::ListHistoriesRequest request) {
  request.set_benchmark(wanted.benchmark());
  request.set_suite(wanted.suite());
  request.set_metric(wanted.metric());
  request.set_environment(wanted.environment());
  for (const auto& [key, value] : model::SortedEntries(wanted.parameters()))
    request.add_parameters(absl::StrCat(key, "=", value));
  v1::ListHistoriesResponse list;
  SeriesList& found = *list.mutable_series();
  do {
    ASSIGN_OR_RETURN(const auto page, Ask<v1::ListHistoriesResponse>(request));
    // Where no benchmark has the name, the server offers those that contain it.
    if (page.series().empty() ||
        page.series(0).benchmark() != wanted.benchmark())
      break;
    list.MergeFrom(page);
    list.set_next_page_token(page.next_page_token());
    request.set_page_token(page.next_page_token());
    model::KeepIf(found,
                  [&](const auto& one) { return FitsAddress(one, wanted); });
  } while (!request.page_token().empty() && found.size() < kRowsAPage);
  const auto exact = [&](const auto& one) { return FitsExactly(one, wanted); };
  if (std::ranges::any_of(found, exact)) model::KeepIf(found, exact);
  return list;
}

absl::StatusOr<html::Histories> Gatherer::Series(const v1::Series& wanted,
                                                 int commits) {
  constexpr int kMostFindings = 3000;
  html::Histories histories{.commits = commits};
  v1::ListHistoriesRequest request;
  request.set_point_limit(commits);
  ASSIGN_OR_RETURN(histories.list, FindSeries(wanted, request));
  if (histories.list.series().empty()) {
    return absl::NotFoundError("there is no such series of the benchmark " +
                               model::Quote(wanted.benchmark()));
  }
  v1::ListFindingsRequest findings;
  findings.set_benchmark(wanted.benchmark());
  findings.set_environment(histories.list.series(0).environment());
  RETURN_IF_ERROR(AddFindings(findings, kMostFindings, histories).status());
  return histories;
}

absl::StatusOr<html::IncidentDetails> Gatherer::Incident(int64_t id) {
  v1::GetIncidentRequest request;
  request.set_incident_id(id);
  ASSIGN_OR_RETURN(auto response, Ask<v1::GetIncidentResponse>(request));
  html::IncidentDetails details{.incident =
                                    std::move(*response.mutable_incident())};
  RETURN_IF_ERROR(AddIncidentHistories(details.incident, html::kFindingsDrawn,
                                       details.histories));
  return details;
}

// A history can only be asked for by its end, so an old finding's is found in
// a long one without trials.
absl::StatusOr<SeriesList> Gatherer::HistoryAround(const v1::Finding& finding) {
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

absl::Status Gatherer::AddIncidentHistories(const v1::Incident& incident,
                                            size_t most,
                                            SeriesList& histories) {
  for (const v1::Finding* finding : html::FindingsToDraw(incident, most)) {
    ASSIGN_OR_RETURN(const SeriesList found, HistoryAround(*finding));
    histories.MergeFrom(found);
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::Comparison> Gatherer::Comparison(
    v1::CompareRequest request) {
  request.set_with_values(true);
  ASSIGN_OR_RETURN(auto response, Ask<v1::CompareResponse>(std::move(request)));
  return std::move(*response.mutable_comparison());
}

absl::StatusOr<v1::ListProjectsResponse> Gatherer::Projects(
    const std::string& page_token) {
  v1::ListProjectsRequest request;
  request.set_page_token(page_token);
  return Ask<v1::ListProjectsResponse>(request);
}

}  // namespace benchwatch::pages
