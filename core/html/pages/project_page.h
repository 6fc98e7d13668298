// A branch at a glance, and the list of projects.
#ifndef CORE_HTML_PAGES_PROJECT_PAGE_H_
#define CORE_HTML_PAGES_PROJECT_PAGE_H_

#include <cstdint>
#include <map>
#include <string>

#include "benchwatch/v1/ingestion.pb.h"
#include "core/html/pages/incident_page.h"
#include "core/html/pages/queue.h"
#include "core/html/pages/series_page.h"
#include "core/html/site.h"

namespace benchwatch::html {

// What is empty is left out of the page.
struct Overview {
  v1::ListBranchesResponse branches;
  Queue queue;
  // The newest first.
  v1::ListRunsResponse runs;
  // One page of the series whose names have `find`, if they were asked for.
  bool lists_series = false;
  std::string find;
  Histories histories;
  // True if this is a search or a further page of one list. The page then has
  // no banner about the project as a whole.
  bool partial = false;
  // For a report file, by incident id: the histories that its page draws.
  std::map<int64_t, SeriesList> incident_histories;
};

// How many findings of each incident a ProjectFile draws.
inline constexpr size_t kFindingsDrawnInFile = 3;

std::string ProjectPage(const Site& site, const Overview& overview);

// A report file: the same page, and a page for each incident and series on it.
// `incident_histories` must have an entry for each incident.
std::string ProjectFile(Site site, const Overview& overview);

// `signed_in` is false for a reader who gave no token.
std::string ProjectsPage(const v1::ListProjectsResponse& list, bool signed_in);

}  // namespace benchwatch::html

#endif  // CORE_HTML_PAGES_PROJECT_PAGE_H_
