// The histories of series, with their findings.
#ifndef CORE_HTML_PAGES_SERIES_PAGE_H_
#define CORE_HTML_PAGES_SERIES_PAGE_H_

#include <string>
#include <vector>

#include "benchwatch/v1/finding.pb.h"
#include "benchwatch/v1/ingestion.pb.h"
#include "core/html/markup.h"
#include "core/html/pages/series_controls.h"
#include "core/html/plots/overlay.h"
#include "core/html/site.h"

namespace benchwatch::html {

// How many of the newest points its table lists.
inline constexpr int kListedPoints = 10;

struct Histories {
  v1::ListHistoriesResponse list;
  // May include those of other series.
  google::protobuf::RepeatedPtrField<v1::Finding> findings;
  // Tells the reader why findings may be missing. Often empty.
  std::string caveat;
  // The rest is only for a served page.
  SeriesView view;
  // Where else the series may have a history.
  Places others;
  // Aligned with the series.
  std::vector<Overlay> overlays;
  // The series of its sweep, or a project's, each with its newest point.
  v1::ListHistoriesResponse swept;
};

// For one of `histories.list`: its plot, its findings, the distributions
// around the newest of them, and its newest values.
Html SeriesPageBody(const Site& site, const v1::Series& series,
                    const Histories& histories);

// A row for each, with its newest value and its trend.
Html SeriesTable(const Site& site,
                 const google::protobuf::RepeatedPtrField<v1::Series>& list);

// Shows the series if there is just one, and else a table of them all.
std::string SeriesPage(const Site& site, const Histories& histories);

}  // namespace benchwatch::html

#endif  // CORE_HTML_PAGES_SERIES_PAGE_H_
