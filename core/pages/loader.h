// Loads what each page shows from a Source. core/html then draws it.
#ifndef CORE_PAGES_LOADER_H_
#define CORE_PAGES_LOADER_H_

#include <string>

#include "absl/status/statusor.h"
#include "core/html/pages/incident_page.h"
#include "core/html/pages/project_page.h"
#include "core/html/pages/series_page.h"
#include "core/pages/source.h"

namespace benchwatch::pages {

// What a project's page is to show. With nothing set, the start of each list.
struct ProjectQuery {
  // Only the benchmarks whose names have these words.
  std::string find;
  html::QueueView view;
  // Continues the list that the above choose, or else that of all benchmarks.
  std::string page_token;
};

// Leaves out the branches, the runs and the pull requests, which only a server
// has.
absl::StatusOr<html::Overview> LoadProject(Source& source,
                                           const ProjectQuery& query);

// What a report on a project is to hold. An empty name chooses all.
struct ReportScope {
  // If this is set, the report has no incidents.
  std::string benchmark;
  std::string environment;
  // At most this many series, and this many incidents in each state.
  int limit = 100;
};

absl::StatusOr<html::Overview> LoadReport(Source& source,
                                          const ReportScope& scope);

// Adds the findings to `list`, which holds one or more series of one benchmark.
absl::StatusOr<html::Histories> LoadSeries(Source& source,
                                           v1::ListHistoriesResponse list);

// Adds the histories of its largest findings.
absl::StatusOr<html::IncidentDetails> LoadIncident(Source& source,
                                                   v1::Incident incident);

}  // namespace benchwatch::pages

#endif  // CORE_PAGES_LOADER_H_
