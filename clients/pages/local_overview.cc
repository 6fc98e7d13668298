#include "clients/pages/local_overview.h"

#include <map>
#include <set>
#include <string>
#include <utility>

#include "core/html/pages/incident_page.h"
#include "core/model/keep_if.h"
#include "core/report/findings.h"

namespace benchwatch::pages {
namespace {

// Stands for a server's token: it only says that a list goes on.
constexpr char kListGoesOn[] = "more";

void NumberIncidents(v1::Detection& detection) {
  std::map<std::string, int64_t> ids;
  int64_t id = detection.incidents_size();
  for (v1::Incident& incident : *detection.mutable_incidents()) {
    incident.set_id(id--);
    for (const v1::Finding& finding : incident.findings())
      ids[report::FindingKey(finding)] = incident.id();
  }
  for (v1::Finding& finding : *detection.mutable_changes())
    finding.set_incident_id(ids[report::FindingKey(finding)]);
}

void ListIncidents(const v1::Detection& detection, const SeriesList& all,
                   int limit, html::Overview& overview) {
  overview.incidents[v1::STATE_OPEN] = {};
  std::set<std::string> drawn;
  for (const v1::Incident& incident : detection.incidents()) {
    v1::ListIncidentsResponse& list = overview.incidents[incident.state()];
    if (list.incidents_size() == limit) {
      list.set_next_page_token(kListGoesOn);
      continue;
    }
    *list.add_incidents() = incident;
    for (const v1::Finding* finding :
         html::FindingsToDraw(incident, html::kFindingsDrawnInFile)) {
      drawn.insert(html::AnchorOf(html::SeriesOf(*finding)));
    }
  }
  for (const v1::Series& series : all) {
    if (drawn.contains(html::AnchorOf(series)))
      *overview.incident_histories.Add() = series;
  }
}

void KeepLiveliest(const v1::Detection& detection, size_t limit,
                   v1::ListHistoriesResponse& list) {
  if (std::cmp_less_equal(list.series_size(), limit)) return;
  list.set_next_page_token(kListGoesOn);
  std::set<std::string> listed;
  for (const v1::Series& series : list.series())
    listed.insert(html::AnchorOf(series));
  std::set<std::string> kept;
  for (int i = detection.changes_size(); i-- > 0 && kept.size() < limit;) {
    kept.insert(
        listed.extract(html::AnchorOf(html::SeriesOf(detection.changes(i)))));
  }
  for (int i = 0; kept.size() < limit; ++i)
    kept.insert(html::AnchorOf(list.series(i)));
  model::KeepIf(*list.mutable_series(), [&kept](const v1::Series& series) {
    return kept.contains(html::AnchorOf(series));
  });
}

}  // namespace

html::Overview MakeLocalOverview(v1::ListHistoriesResponse list,
                                 v1::Detection detection,
                                 const ReportScope& scope) {
  html::Overview overview{.lists_series = true,
                          .find = scope.benchmark,
                          .partial = !scope.benchmark.empty()};
  NumberIncidents(detection);
  if (!overview.partial)
    ListIncidents(detection, list.series(), scope.limit, overview);
  KeepLiveliest(detection, scope.limit, list);
  overview.histories.list = std::move(list);
  overview.histories.findings = std::move(*detection.mutable_changes());
  return overview;
}

}  // namespace benchwatch::pages
