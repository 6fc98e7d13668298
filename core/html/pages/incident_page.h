// One incident, with pictures of its largest findings.
#ifndef CORE_HTML_PAGES_INCIDENT_PAGE_H_
#define CORE_HTML_PAGES_INCIDENT_PAGE_H_

#include <string>
#include <vector>

#include "benchwatch/v1/finding.pb.h"
#include "benchwatch/v1/series.pb.h"
#include "core/html/markup.h"
#include "core/html/site.h"
#include "core/model/history.h"
#include "core/report/finding_rows.h"

namespace benchwatch::html {

using SeriesList = google::protobuf::RepeatedPtrField<v1::Series>;

// How many commits on each side of a finding its picture shows.
inline constexpr int kCommitsAround = 50;

// `series` with only those commits. After a drift, it keeps all that drifted.
v1::Series PointsAround(const v1::Series& series, const v1::Finding& finding);

// At most `most`, one a series: the largest that still stand come first, and a
// benchmark's variants after other benchmarks.
report::FindingList FindingsToDraw(const v1::Incident& incident, size_t most);

// Draws those of the first `most` FindingsToDraw that `histories` cover.
Html IncidentPageBody(const Site& site, const v1::Incident& incident,
                      size_t most, const SeriesList& histories);

// How many findings an IncidentPage draws.
inline constexpr size_t kFindingsDrawn = 6;

struct IncidentDetails {
  v1::Incident incident;
  // The history around each finding that is drawn.
  SeriesList histories;
  // Those of its commit, for a served page.
  model::Runs runs;
};

std::string IncidentPage(const Site& site, const IncidentDetails& details);

}  // namespace benchwatch::html

#endif  // CORE_HTML_PAGES_INCIDENT_PAGE_H_
