#include "core/pages/loader.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "core/html/plots/history_plot.h"
#include "core/model/reason.h"
#include "core/model/status_macros.h"
#include "core/pages/sweep_loader.h"
#include "core/report/numbers.h"

namespace benchwatch::pages {
namespace {

// Fills in the findings and the caveat. Returns whether the branch is tracked:
// other branches get no findings and no incidents.
absl::StatusOr<bool> AddFindings(Source& source,
                                 const v1::ListFindingsRequest& request,
                                 int limit, html::Histories& histories) {
  auto list = source.ListFindings(request, limit);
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

absl::Status AddIncidents(Source& source, const html::ListedIncidents& listed,
                          int limit, const std::string& page_token,
                          html::Queue& queue) {
  v1::ListIncidentsRequest request;
  request.set_state(listed.state);
  if (listed.decided) request.set_decided(*listed.decided);
  request.set_order(queue.view.OrderOf(listed));
  request.set_assignee(queue.view.assignee);
  request.set_page_token(page_token);
  ASSIGN_OR_RETURN(queue.incidents[listed.list],
                   source.ListIncidents(request, limit));
  return absl::OkStatus();
}

absl::Status AddStartOfEachList(Source& source, html::Overview& overview) {
  using html::IncidentList;
  // One finding is enough to learn the caveat.
  ASSIGN_OR_RETURN(const bool tracked,
                   AddFindings(source, {}, 1, overview.histories));
  if (!tracked) return absl::OkStatus();
  for (const html::ListedIncidents& listed : html::kIncidentLists) {
    if (listed.list == IncidentList::kOpen) continue;
    const int limit = listed.list == IncidentList::kUndecided ? 15
                      : listed.list == IncidentList::kDecided ? 10
                                                              : 5;
    RETURN_IF_ERROR(AddIncidents(source, listed, limit, "", overview.queue));
  }
  return absl::OkStatus();
}

absl::StatusOr<html::SeriesList> LoadHistoriesToDraw(
    Source& source, const v1::Incident& incident, size_t most) {
  html::SeriesList histories;
  for (const v1::Finding* finding : html::FindingsToDraw(incident, most)) {
    ASSIGN_OR_RETURN(const html::SeriesList found,
                     source.HistoryAround(*finding));
    histories.MergeFrom(found);
  }
  return histories;
}

}  // namespace

absl::StatusOr<html::Overview> LoadProject(Source& source,
                                           const ProjectQuery& query) {
  constexpr int kRowsOfOneList = 50;
  constexpr int kFirstSeriesRows = 20;
  const html::QueueView& view = query.view;
  html::Overview overview{
      .queue = {.view = view}, .find = query.find, .partial = true};
  if (view.list != nullptr) {
    RETURN_IF_ERROR(AddIncidents(source, *view.list, kRowsOfOneList,
                                 query.page_token, overview.queue));
  } else if (!view.assignee.empty()) {
    RETURN_IF_ERROR(AddStartOfEachList(source, overview));
  }
  if (view.IsNarrowed()) return overview;
  overview.partial = !query.find.empty() || !query.page_token.empty();
  if (!overview.partial) RETURN_IF_ERROR(AddStartOfEachList(source, overview));
  v1::ListHistoriesRequest request;
  request.set_search(query.find);
  request.set_point_limit(html::kTrendLength);
  request.set_page_token(query.page_token);
  ASSIGN_OR_RETURN(
      overview.histories.list,
      source.ListSeries(request,
                        overview.partial ? kRowsOfOneList : kFirstSeriesRows));
  overview.lists_series = true;
  if (!query.page_token.empty()) return overview;
  if (overview.histories.list.next_page_token().empty()) {
    overview.histories.swept = overview.histories.list;
  } else {
    ASSIGN_OR_RETURN(overview.histories.swept, LoadSweeps(source, query.find));
  }
  return overview;
}

absl::StatusOr<html::Overview> LoadReport(Source& source,
                                          const ReportScope& scope) {
  constexpr int kMostFindings = 20'000;
  html::Overview overview{.lists_series = true,
                          .find = scope.benchmark,
                          .partial = !scope.benchmark.empty()};
  v1::ListHistoriesRequest series;
  series.set_benchmark(scope.benchmark);
  series.set_environment(scope.environment);
  series.set_point_limit(html::kDefaultCommits);
  ASSIGN_OR_RETURN(overview.histories.list,
                   source.ListSeries(series, scope.limit));
  v1::ListFindingsRequest findings;
  findings.set_benchmark(scope.benchmark);
  findings.set_environment(scope.environment);
  ASSIGN_OR_RETURN(
      const bool tracked,
      AddFindings(source, findings, kMostFindings, overview.histories));
  if (!tracked || overview.partial) return overview;
  for (const html::ListedIncidents& listed : html::kIncidentLists) {
    // No one can decide in a file.
    if (listed.decided.has_value()) continue;
    RETURN_IF_ERROR(
        AddIncidents(source, listed, scope.limit, "", overview.queue));
    for (const auto& incident :
         overview.queue.incidents[listed.list].incidents()) {
      ASSIGN_OR_RETURN(
          overview.incident_histories[incident.id()],
          LoadHistoriesToDraw(source, incident, html::kFindingsDrawnInFile));
    }
  }
  return overview;
}

absl::StatusOr<html::Histories> LoadSeries(Source& source,
                                           v1::ListHistoriesResponse list) {
  constexpr int kMostFindings = 3000;
  v1::ListFindingsRequest request;
  request.set_benchmark(list.series(0).benchmark());
  request.set_environment(list.series(0).environment());
  html::Histories histories{.list = std::move(list)};
  RETURN_IF_ERROR(
      AddFindings(source, request, kMostFindings, histories).status());
  return histories;
}

absl::StatusOr<html::IncidentDetails> LoadIncident(Source& source,
                                                   v1::Incident incident) {
  ASSIGN_OR_RETURN(html::SeriesList histories,
                   LoadHistoriesToDraw(source, incident, html::kFindingsDrawn));
  return html::IncidentDetails{std::move(incident), std::move(histories)};
}

}  // namespace benchwatch::pages
